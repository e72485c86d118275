// What there is to judge and what has been judged, kept in step with the server. No drawing here.
import { Outbox } from "./outbox.js";
import { post, randomKey } from "./page.js";

const BATCH = 50;
const POLL_MS = 15000;

export class Desk {
  items = new Map(); // key -> text
  answers = new Map(); // key -> this person's newest word on it; an undo has no verdict
  queue = []; // keys to judge, in order
  past = []; // keys judged, oldest first
  reply = null; // the server's last
  brief = null;
  error = null;
  refused = 0;
  consent = false;
  pastIsWhole = false;

  #offset = 0; // the server's clock minus ours
  #lastMadeAt = 0;
  #busy = false;
  #failures = 0;
  #timer;

  constructor(owner, headers, onChange) {
    Object.assign(this, { headers, onChange });
    this.outbox = new Outbox(owner, (entry) => {
      this.#note(entry);
      this.#syncIn(300);
      onChange();
    });
    for (const entry of this.outbox.oldestFirst()) this.#note(entry);
    addEventListener("online", () => this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  // Progress, counting what is still on its way to the server.
  get done() {
    const leased = new Set(this.reply.queue);
    const real = (key) => this.items.has(key) && !this.items.get(key).stage;
    const ahead = this.reply.queue.filter((key) => real(key) && this.answers.get(key)?.verdict);
    const undone = this.queue.filter((key) => real(key) && !leased.has(key));
    return Math.max(0, this.reply.done + ahead.length - undone.length);
  }

  answer(item, fields) {
    // The server keeps the verdict that was made last, so time must not run backwards here.
    const made_at = Math.max(Date.now() + this.#offset, this.#lastMadeAt + 1);
    const entry = { ...fields, item, made_at, key: randomKey(), rubric_version: this.brief.rubric_version };
    this.outbox.add(entry);
    this.#note(entry);
    this.#syncIn(0); // after the next item is drawn
  }

  #note(entry) {
    this.#lastMadeAt = Math.max(this.#lastMadeAt, entry.made_at);
    if (this.answers.get(entry.item)?.made_at > entry.made_at) return;
    this.answers.set(entry.item, entry);
    const others = (key) => key !== entry.item;
    const item = this.items.get(entry.item);
    this.queue = this.queue.filter(others);
    if (!entry.verdict) {
      this.past = this.past.filter(others);
      if (item) this.queue.unshift(entry.item);
    } else if (item && item.stage !== "practice" && !this.past.includes(entry.item)) {
      this.past.push(entry.item);
    }
  }

  #syncIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), delay);
  }

  async sync() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const verdicts = this.outbox.oldestFirst().slice(0, BATCH);
    const consent = this.consent;
    try {
      const have = this.queue.slice(0, 200);
      const reply = await post("sync", this.headers(), { verdicts, have, consent, rubric_version: this.brief?.rubric_version });
      for (const entry of verdicts) this.outbox.confirm(entry, reply.refused.includes(entry.key));
      if (consent) this.consent = false;
      this.#accept(reply);
      if (this.outbox.size || this.consent) this.#syncIn(0);
      else if (!this.queue.length && !document.hidden) this.#syncIn(POLL_MS);
    } catch (error) {
      this.error = error;
      // The jitter keeps a restarted server from hearing from everyone at once.
      const longest = error.status === 401 || error.status === 429 ? 60000 : 5000;
      this.#syncIn(Math.min(longest, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2));
    }
    this.#busy = false;
    this.onChange();
  }

  #accept(reply) {
    Object.assign(this, { reply, brief: reply.brief ?? this.brief, error: null });
    this.refused += reply.refused.length;
    this.#failures = 0;
    this.#offset = reply.now - Date.now();
    for (const item of reply.items) this.items.set(item.key, item);

    // Where a verdict is still unsaved, the page knows better than the reply.
    const unsaved = new Set(this.outbox.oldestFirst().map((entry) => entry.item));
    const wanted = (key) => (unsaved.has(key) ? !this.answers.get(key).verdict : reply.queue.includes(key));
    this.queue = [...new Set([...this.queue, ...reply.queue])].filter((key) => wanted(key) && this.items.has(key));
    const testing = this.queue.some((key) => this.items.get(key).stage);
    this.past = this.past.filter((key) => !this.queue.includes(key) && (testing || !this.items.get(key).stage));
  }

  // Fetch verdicts from before this page was opened, or from another device.
  async loadEarlier() {
    const times = this.past.map((key) => this.answers.get(key).made_at);
    this.before = Math.min(this.before ?? Date.now() + this.#offset + 60000, ...times);
    const { answers } = await post("history", this.headers(), { before: this.before });
    this.pastIsWhole = !answers.length;
    for (const { item, ...answer } of answers) {
      this.before = answer.made_at;
      if (this.past.includes(item.key) || this.queue.includes(item.key)) continue;
      this.items.set(item.key, item);
      if (!(this.answers.get(item.key)?.made_at > answer.made_at)) this.answers.set(item.key, answer);
      this.past.unshift(item.key);
    }
  }
}
