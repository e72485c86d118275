// What the labelling page and the open link's page share.

export const $ = (id) => document.getElementById(id);

export function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text }, className && { className });
}

// Storage can be switched off or full. The page works without it, and says what that risks.
export const stored = {
  get(name) {
    try { return JSON.parse(localStorage.getItem(`answerlab:${name}`)); } catch { return null; }
  },
  set(name, value) {
    try { localStorage.setItem(`answerlab:${name}`, JSON.stringify(value)); return true; } catch { return false; }
  },
  remove(name) {
    try { localStorage.removeItem(`answerlab:${name}`); } catch { /* it was never there */ }
  },
  names() {
    try { return Object.keys(localStorage).map((name) => name.replace("answerlab:", "")); } catch { return []; }
  },
};

// crypto.randomUUID is missing over plain HTTP.
export const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => byte.toString(16).padStart(2, "0")).join("");

// The link's secret leaves the address bar, where a shared screen would show it.
export function takeToken() {
  const name = `token:${location.pathname}`;
  const given = location.hash.match(/^#([\w-]+)/)?.[1];
  if (given && stored.set(name, given)) history.replaceState(null, "", location.pathname + location.search);
  return given ?? stored.get(name) ?? "";
}

// Rejects with a `status` of 0 when the server was not reached.
export async function post(path, headers, body) {
  let response, reply;
  try {
    headers = { "Content-Type": "application/json", ...headers };
    const signal = AbortSignal.timeout?.(15000);
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
    reply = await response.json();
  } catch { /* no answer, or a proxy's error page */ }
  if (response?.ok && reply) return reply;
  throw Object.assign(new Error(reply?.detail ?? "The server cannot be reached."), { status: reply ? response.status : 0 });
}

export function show(section) {
  for (const id of ["intro", "message", "work"]) $(id).hidden = id !== section;
  $("controls").hidden = section !== "work";
}

export function say(title, text) {
  const changed = $("message").hidden || $("message-title").textContent !== title;
  show("message");
  $("message-title").textContent = title;
  $("message-text").textContent = text;
  if (changed) $("message-title").focus();
}

export function duration(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 90 ? `${minutes} min` : `${Math.round(minutes / 6) / 10} h`;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function showRubric(target, text) {
  const sections = element("div");
  let part = target;
  target.replaceChildren();
  for (const line of text.split("\n").filter((line) => line.trim())) {
    if (line.startsWith("# ")) {
      part = sections.appendChild(element("section"));
      part.append(element("h3", line.slice(2)));
    } else if (line.startsWith("- ")) {
      if (part.lastChild?.tagName !== "UL") part.append(element("ul"));
      part.lastChild.append(element("li", line.slice(2)));
    } else {
      part.append(element("p", line));
    }
  }
  target.append(sections);
}

export function tag(text, verdict, target = element("span", "", "tag")) {
  Object.assign(target, { textContent: text, hidden: !text }).dataset.verdict = verdict ?? "";
  return target;
}

export function showIntro(brief, upTo = false) {
  if (!$("intro").hidden) return;
  const first = [brief.practice && plural(brief.practice, "practice item"), brief.test && `a test of ${plural(brief.test, "item")}`];
  const before = first.filter(Boolean).join(" and ");
  const time = duration((brief.total + brief.practice + brief.test) * brief.seconds);
  $("welcome").textContent = brief.name ? `Welcome, ${brief.name}` : "Welcome";
  $("workload").textContent =
    `${upTo ? "Up to" : "About"} ${plural(brief.total, "item")}${before && `, after ${before}`}: roughly ${time}.`;
  showRubric($("intro-rubric"), brief.rubric);
  $("consent").hidden = !brief.consent;
  $("consent-text").textContent = brief.consent;
  $("start").textContent = brief.consent ? "I agree, start" : "Start";
  show("intro");
  // A stray Enter must not give consent.
  if (!brief.consent) $("start").focus({ preventScroll: true });
}

export function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  $("dark").checked = dark;
}
setDark(stored.get("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches);
