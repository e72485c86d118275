// Verdicts that the server has not confirmed. Each has a storage entry of its own,
// so that two tabs never overwrite each other's.
import { stored } from "./page.js";

export class Outbox {
  #entries = new Map();
  durable = true;

  constructor(owner, onAdded) {
    this.prefix = `outbox:${owner}:`;
    for (const name of stored.names()) {
      const entry = name.startsWith(this.prefix) && stored.get(name);
      if (entry) this.#entries.set(entry.key, entry);
    }
    // Another tab's verdict stays here until this tab has had it confirmed too.
    // Sending it twice is harmless, and the other tab may be closed first.
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(`answerlab:${this.prefix}`) || !newValue) return;
      const entry = JSON.parse(newValue);
      this.#entries.set(entry.key, entry);
      onAdded(entry);
    });
  }

  get size() { return this.#entries.size; }

  oldestFirst() {
    return [...this.#entries.values()].sort((a, b) => a.made_at - b.made_at);
  }

  add(entry) {
    this.#entries.set(entry.key, entry);
    if (!stored.set(this.prefix + entry.key, entry)) this.durable = false;
  }

  confirm(entry, refused) {
    if (refused) stored.set(`refused:${this.prefix}${entry.key}`, entry);
    this.#entries.delete(entry.key);
    stored.remove(this.prefix + entry.key);
  }
}
