// The labelling screen: what is shown, and what the keys and buttons do.
import { Desk } from "./desk.js";
import { describe, drawItem } from "./item.js";
import { $, duration, plural, say, setDark, show, showIntro, showRubric, stored, tag, takeToken } from "./page.js";

const { mode, owner = location.pathname, csrfCookie } = document.body.dataset;
const ruling = mode === "rule";
const ENDINGS = {
  finished: ["All done. Thank you!", "Every verdict is saved. You can close this page."],
  waiting: ["Nothing to judge right now", "Your verdicts are saved. Others hold the remaining items; any that they leave will appear here."],
  paused: ["Paused", "The researcher has paused this work. Your verdicts are saved, and this page will go on when they resume it."],
  closed: ["This study has closed", "Your verdicts are saved. Thank you for your help."],
  ended: ["Your part in this study has ended", "Thank you for your time."],
  failed: ["Thank you for trying", "Too few of your test verdicts matched the expected ones, so there are no more items for you."],
  settled: ["Nothing awaits a ruling", "Disagreements and doubts come here once all of a sample's verdicts are in."],
};

let token = ruling ? "" : takeToken();
let started = ruling || stored.get(`started:${owner}`);
let differences = stored.get("differences") ?? false;
let pinned = null; // an earlier item being looked at, or a practice item with its feedback
let shown = null;
let shownAt = 0;
let settledAt = 0;
let rubricVersion = null;
let last = null; // what the last key did, so that a slip is noticed
let entering = null; // "practice" or "test", until the first real item is judged
const paces = [];
const drafts = new Map(); // notes that have no verdict to go with yet

// The cookie is read each time, because signing in again changes it.
const headers = () => ruling
  ? { "X-CSRFToken": document.cookie.match(`(?:^|; )${csrfCookie}=([^;]*)`)?.[1] ?? "" }
  : { Authorization: `Bearer ${token}` };
const desk = new Desk(owner, headers, () => {
  const before = shown;
  render();
  // The item changed under their eyes: a key already on its way was meant for the old one.
  if (before && shown !== before) settledAt = performance.now() + 400;
});

const inFeedback = () => desk.items.get(pinned)?.stage === "practice";
const canGoBack = () => desk.past.length > 0 || (!desk.pastIsWhole && desk.reply?.done > 0);

function render() {
  renderStatus();
  if (!desk.reply) {
    if (desk.error) say(desk.error.status ? "This link does not open" : "Waiting for the server", desk.error.message);
    return;
  }
  const { state, completion_code: code } = desk.reply;
  renderRubric();
  if (pinned && !inFeedback() && !desk.past.includes(pinned)) pinned = null;
  const key = pinned ?? desk.queue[0];
  if (state === "consent" || (key && !started && !desk.reply.done)) return showIntro(desk.brief);
  renderProgress();
  if (key) return renderItem(key);

  shown = null;
  const settled = !desk.outbox.size && state !== "working";
  if (!settled && !desk.outbox.size) say("Fetching more items", "This page goes on by itself.");
  else if (!settled) say("Saving your verdicts", "Keep this page open. It goes on by itself once the server has them.");
  else if (state === "waiting" && code) say("Thank you!", "Your verdicts are saved. Others hold the remaining items, and you need not wait for them.");
  else if (state === "finished" && !desk.reply.done) say("Nothing is left to judge", "Others have judged every item. Thank you for coming.");
  else say(...ENDINGS[state]);
  $("code").hidden = !(settled && code);
  $("code-text").textContent = code ?? "";
  $("review").hidden = !mayChange() || !canGoBack();
}

const mayChange = () => ["working", "finished", "waiting", "settled"].includes(desk.reply?.state);

function renderStatus() {
  const { error, outbox, refused, reply } = desk;
  $("saved").textContent = outbox.size ? `${outbox.size} unsaved` : reply ? "All saved" : "";
  $("saved").className = error && outbox.size ? "stuck" : "";
  const kept = outbox.durable ? "Your verdicts are kept in this browser until they can be sent." : "Keep this page open, or unsaved verdicts will be lost.";
  const trouble = error && (reply || outbox.size) ? `${error.message} ${kept}`
    : refused ? `The server did not accept ${plural(refused, "verdict")}. Please tell the researcher.` : "";
  if ($("trouble").textContent !== trouble) $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

function renderRubric() {
  if (rubricVersion === desk.brief.rubric_version) return;
  showRubric($("help-rubric"), desk.brief.rubric);
  if (rubricVersion !== null) openHelp("The rubric has changed");
  rubricVersion = desk.brief.rubric_version;
  $("help-button").hidden = false;
}

function renderProgress() {
  const { done, brief, queue, reply } = desk;
  const over = !queue.length && ["finished", "settled"].includes(reply.state);
  const total = over ? done : Math.max(brief.total, done + queue.length);
  const recent = paces.slice(-20).sort((a, b) => a - b);
  const pace = recent.length >= 3 ? recent[recent.length >> 1] : brief.seconds;
  const [count, of] = [done, total].map((number) => number.toLocaleString("en"));
  $("meter").hidden = !total;
  Object.assign($("bar"), { max: total || 1, value: done });
  $("count").textContent = !queue.length ? `${count} of ${of}`
    : done >= brief.total && !ruling ? `${count} done: your share, and there are more`
    : `${count} of ${of} · ${duration((total - done) * pace)} left`;
}

function renderItem(key) {
  const item = desk.items.get(key);
  const answer = desk.answers.get(key);
  const back = pinned ? desk.past.length - desk.past.indexOf(key) : 0;
  const left = desk.queue.filter((other) => desk.items.get(other).stage === item.stage).length;
  const stage = inFeedback() ? "Practice" : back ? `${plural(back, "item")} back: choose again to change it`
    : item.stage ? `${item.stage === "test" ? "Test" : "Practice"}: ${left} left`
    : entering ? `${entering === "test" ? "You passed the test" : "Practice is over"}: the real items start here` : "";
  show("work");
  Object.assign($("stage"), { textContent: stage, hidden: !stage });
  tag(last?.text, last?.verdict, $("last"));
  for (const button of $("verdicts").children) {
    button.setAttribute("aria-current", Boolean(pinned) && answer.verdict === button.dataset.verdict);
  }
  $("flag").setAttribute("aria-pressed", Boolean(pinned && answer.flagged));
  $("diff").setAttribute("aria-pressed", differences);
  // Buttons are disabled and never hidden, so that none moves under a finger.
  $("undo").disabled = !canGoBack() || Boolean(pinned);
  $("back").disabled = !canGoBack() || (desk.pastIsWhole && key === desk.past[0]);
  $("forward").disabled = !pinned;
  $("feedback").hidden = !inFeedback();
  $("verdicts").hidden = $("tools").hidden = inFeedback();
  if (key === shown) return;

  [shown, shownAt] = [key, performance.now()];
  $("note").value = (pinned ? answer.note : drafts.get(key) ?? answer?.note) ?? "";
  $("note-box").hidden = !$("note").value;
  drawItem(item, differences);
  $("announcer").textContent = `${stage || `Item ${desk.done + 1}`}. ${describe(item)}`;
}

function judge(verdict, flagged = false) {
  if (!shown || inFeedback() || performance.now() < settledAt) return;
  const item = desk.items.get(shown);
  const seconds = Math.round(performance.now() - shownAt) / 1000;
  desk.answer(shown, { verdict, flagged, seconds, note: $("note").value.trim() });
  if (!pinned) paces.push(seconds);
  drafts.delete(shown);
  const word = flagged ? "flagged" : ruling && verdict === "doubtful" ? "left out" : verdict;
  last = item.stage === "practice" ? null : { verdict, text: `${pinned ? "Changed to" : "Previous item:"} ${word}` };
  [started, entering] = [true, item.stage];
  pinned = item.stage === "practice" ? shown : null;
  render();
  if (!pinned) return;
  const right = verdict === item.expected;
  $("feedback").dataset.verdict = right ? "correct" : "doubtful";
  $("feedback-text").textContent = $("announcer").textContent =
    `${right ? "Yes" : "Not quite"}: this candidate is ${item.expected}. ${item.feedback}`;
  $("next").focus();
}

async function earlier(key) {
  if (!mayChange() || inFeedback()) return null;
  const find = () => desk.past[(key ? desk.past.indexOf(key) : desk.past.length) - 1];
  try {
    while (!find() && !desk.pastIsWhole) await desk.loadEarlier();
  } catch {
    desk.sync(); // which says what is wrong
  }
  return find();
}

const actions = {
  async undo() {
    const key = !pinned && (await earlier(null));
    if (!key) return;
    desk.answer(key, { verdict: "", note: desk.answers.get(key).note });
    last = { text: "Undone" };
    render();
  },
  async back() {
    pinned = (await earlier(pinned)) ?? pinned;
    last = null;
    render();
  },
  forward() {
    pinned = pinned && !inFeedback() ? desk.past[desk.past.indexOf(pinned) + 1] ?? null : null;
    render();
  },
  flag: () => ruling || judge("doubtful", true),
  "note-button"() {
    $("note-box").hidden = false;
    $("note").focus();
  },
  diff() {
    stored.set("differences", (differences = !differences));
    if (shown) drawItem(desk.items.get(shown), differences);
    render();
  },
  "help-button": () => openHelp("Rubric"),
  "help-close": () => $("help").close(),
  start() {
    stored.set(`started:${owner}`, (started = true));
    desk.consent = desk.reply.state === "consent";
    if (desk.consent) desk.sync();
    render();
  },
};
Object.assign(actions, { next: actions.forward, review: actions.back });

function openHelp(title) {
  $("help-title").textContent = title;
  if (!ruling) $("own-link").value = `${location.origin}${location.pathname}#${token}`;
  if (!$("help").open) $("help").showModal();
}

// A note on an earlier item is saved as it is typed in, with the verdict that it had.
$("note").onchange = () => {
  if (!pinned) drafts.set(shown, $("note").value);
  if (!pinned || inFeedback()) return;
  const { verdict, flagged } = desk.answers.get(pinned);
  desk.answer(pinned, { verdict, flagged, note: $("note").value.trim() });
};

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail) button?.blur(); // so that a later Space or Enter does not press it again
  // The second click of a double click would judge an item that nobody has read.
  if (!button || (event.detail > 1 && (button.dataset.verdict || button.id === "flag"))) return;
  if (button.dataset.verdict) judge(button.dataset.verdict);
  else actions[button.id]?.();
});

const KEYS = { u: "undo", backspace: "undo", arrowleft: "back", arrowright: "forward", n: "note-button", f: "flag", d: "diff", "?": "help-button" };
addEventListener("keydown", (event) => {
  if (event.target === $("note")) {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) $("note").blur();
    return;
  }
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.closest("button")) event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!desk.reply || !$("shortcuts").checked || $("help").open || !$("intro").hidden) return;
  // By position too: on a French keyboard the digits need Shift.
  const digit = /^[123]$/.test(event.key) ? event.key : event.code.match(/^Digit([123])$/)?.[1];
  const action = KEYS[event.key.toLowerCase()];
  if (!digit && !action) return;
  event.preventDefault();
  if (digit && inFeedback()) actions.forward();
  else if (digit) judge($("verdicts").children[digit - 1].dataset.verdict);
  else actions[action]();
});

$("dark").onchange = ({ target }) => { stored.set("dark", target.checked); setDark(target.checked); };
$("shortcuts").checked = stored.get("shortcuts") ?? true;
$("shortcuts").onchange = ({ target }) => stored.set("shortcuts", target.checked);

// A new link for the same person differs only after the "#", so pasting it here loads nothing.
addEventListener("hashchange", () => { token = takeToken(); desk.sync(); });
addEventListener("beforeunload", (event) => {
  if (desk.outbox.size && (desk.error || !desk.outbox.durable)) event.preventDefault();
});
desk.sync();
