// Draws one item. Its text only ever goes into text nodes.
import { $, element, tag } from "./page.js";

// Chinese and Japanese have no spaces, so each of their characters counts as a word.
const SIGN = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const WORDS = new RegExp(String.raw`(${SIGN}|(?:(?!${SIGN})[\p{L}\p{M}\p{N}])+)`, "u");
const MOST_PAIRS = 1e6; // of words to compare: 1,000 against 1,000

// The places of the words that both lists have in the same order: a longest common subsequence.
function shared(a, b) {
  const table = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      table[i][j] = a[i] === b[j] ? table[i + 1][j + 1] + 1 : Math.max(table[i + 1][j], table[i][j + 1]);
    }
  }
  const inA = new Set(), inB = new Set();
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) { inA.add(i++); inB.add(j++); }
    else if (table[i + 1][j] >= table[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

const words = (text) => text.split(WORDS).filter((_, place) => place % 2).map((word) => word.toLowerCase());

// Words that are not in `same` are marked, and neighbours share one mark.
function write(target, text, same) {
  const pieces = same ? text.split(WORDS) : [text]; // words are at the odd places
  const differs = (place) => place > 0 && place < pieces.length && !same.has((place - 1) / 2);
  const runs = [];
  pieces.forEach((piece, place) => {
    const marked = place % 2 ? differs(place) : differs(place - 1) && differs(place + 1);
    if (runs.at(-1)?.marked === marked) runs.at(-1).text += piece;
    else if (piece) runs.push({ marked, text: piece });
  });
  target.replaceChildren(...runs.map((run) => (run.marked ? element("mark", run.text) : run.text)));
  return target;
}

export function drawItem(item, differences) {
  const candidate = words(item.candidate);
  const matches = item.references.map((reference) => {
    const own = words(reference);
    return differences && own.length * candidate.length <= MOST_PAIRS ? shared(own, candidate) : [];
  });
  const references = item.references.map((text, place) =>
    write(Object.assign(element("p", "", "text"), { dir: "auto" }), text, matches[place][0]));
  $("references").replaceChildren(...(references.length ? references : [element("p", "(the context holds no answer)")]));
  $("reference-title").textContent = references.length > 1 ? "References (any one is right)" : "Reference";
  const closest = matches.map((match) => match[1]).sort((a, b) => (b?.size ?? 0) - (a?.size ?? 0))[0];
  write($("candidate"), item.candidate, closest);
  $("question").textContent = item.question || "Do these two texts say the same?";
  tag(item.claimed && `claimed to be ${item.claimed}`, item.claimed, $("claimed"));

  $("others").hidden = !item.verdicts;
  $("others").replaceChildren(...(item.verdicts ?? []).map(({ name, verdict, flagged, note }) => {
    const line = element("li");
    line.append(tag(flagged ? "flagged" : verdict, verdict), " ", element("b", name), note && `: ${note}`);
    return line;
  }));

  const [before, answer, after] = item.context;
  const highlight = answer && element("mark", answer);
  $("context-box").hidden = !(before || answer);
  $("context").replaceChildren(before, highlight, after);

  // Smaller type, until it all fits without scrolling.
  const judged = $("judged");
  for (const size of ["", "long", "longer"]) {
    judged.className = size;
    if (judged.scrollHeight <= judged.clientHeight) break;
  }
  judged.scrollTop = document.querySelector("main").scrollTop = 0;
  $("context-box").scrollTop = highlight ? highlight.offsetTop - $("context-box").clientHeight / 3 : 0;
}

export function describe(item) {
  const question = item.question && `Question: ${item.question}`;
  return `${question} Reference: ${item.references.join(", or ")}. Candidate: ${item.candidate || "blank"}.`;
}
