// The open link: describe the study, and take a place in it only when the visitor starts.
import { $, post, randomKey, say, showIntro, stored, takeToken } from "./page.js";

// Prolific appends its parameters to whatever address it was given, so they may follow the "#".
const prolificId = location.href.match(/[?&]PROLIFIC_PID=([^&#]*)/)?.[1] ?? "";
if (prolificId) history.replaceState(null, "", `?PROLIFIC_PID=${prolificId}${location.hash}`);
const headers = { Authorization: `Bearer ${takeToken()}` };
const name = `joined:${location.pathname}:${prolificId}`;
// Kept before it is sent, so that a lost reply is a retry and not a second participant.
const mine = stored.get(name) ?? { secret: randomKey() };
stored.set(name, mine);

const enter = () => location.replace(`${mine.path}#${mine.secret}`);

async function start() {
  $("start").disabled = true;
  try {
    const consent = !$("consent").hidden;
    mine.path = (await post("join", headers, { secret: mine.secret, prolific_id: prolificId, consent })).path;
    stored.set(name, mine);
    stored.set(`started:${mine.path}`, true);
    enter();
  } catch (error) {
    if (error.status && error.status !== 429) return say("You cannot join", error.message);
    $("trouble").textContent = `${error.message} Please try again.`;
    $("trouble").hidden = $("start").disabled = false;
  }
}

if (mine.path) {
  // A newer personal link from the researcher has replaced the first.
  mine.secret = stored.get(`token:${mine.path}`) ?? mine.secret;
  enter();
} else {
  $("start").onclick = start;
  post("join", headers, {}).then(
    (reply) => showIntro(reply.brief, true),
    (error) => say("This link does not open", error.message),
  );
}
