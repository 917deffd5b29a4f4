// The page itself: a play on the left, its criteria on the right.
const CANNOT_JUDGE = "NA";
const LONGEST_QUOTE = 2000;
const byId = id => document.getElementById(id);
const batch = JSON.parse(byId("batch").textContent);
const words = JSON.parse(byId("words").textContent);
const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const reader = new Reader(byId("reader"));
const work = new Work(batch, cannot => { byId("cannot-save").hidden = !cannot; });
let play;
let active = 0;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function tell(message) {
  byId("message").textContent = message;
  byId("message").hidden = !message;
}

function isDone(play, asked) {
  const { score, rationale } = work.cell(play, asked);
  return score === CANNOT_JUDGE || (score !== null && (!batch.rationalesRequired || rationale.trim() !== ""));
}

function countLeft() {
  return batch.plays.flatMap(play => play.asked.filter(asked => !isDone(play, asked))).length;
}

function drawProgress() {
  const total = batch.plays.flatMap(play => play.asked).length;
  byId("progress").textContent = say("progress", { done: total - countLeft(), total });
  batch.plays.forEach((play, number) => {
    const done = play.asked.filter(asked => isDone(play, asked)).length;
    const state = done === play.asked.length ? "✓" : `${done}/${play.asked.length}`;
    byId("plays").options[number].text = `${number + 1}. ${play.title || play.id} (${state})`;
  });
}

function levelButton(number, level, cell) {
  const anchors = level.anchors.map(text => make("small", { className: "detail" }, `“${text}”`));
  const description = level.description && make("span", { className: "detail" }, ` ${level.description}`);
  const button = make("button", { disabled: batch.followUp, onclick: () => score(number, level.score) },
    make("b", {}, level.label), description, ...anchors);
  button.dataset.score = level.score;
  button.setAttribute("aria-pressed", cell.score === level.score);
  return button;
}

function quoteRow(number, quote, cell) {
  const remove = () => change(number, { quotes: cell.quotes.filter(other => other !== quote) });
  const isOnFile = play.asked[number].quotes?.length;
  return make("div", { className: "quote" },
    make("blockquote", { onclick: () => reader.goTo(quote.text) }, quote.text, quote.place && make("small", {}, ` — ${quote.place}`)),
    !isOnFile && make("button", { onclick: remove, ariaLabel: say("remove_quote") }, "×"));
}

function criterionBox(asked, number) {
  const wording = batch.wordings[asked.wording];
  const cell = work.cell(play, asked);
  const cannotJudge = { score: CANNOT_JUDGE, label: say("cannot_judge"), anchors: [] };
  const rationale = make("textarea", {
    rows: 2,
    value: cell.rationale,
    ariaLabel: `${wording.name}: ${say("rationale")}`,
    placeholder: say(batch.rationalesRequired ? "rationale" : "rationale_optional"),
    onfocus: () => activate(number),
    oninput: () => { work.change(play, asked, { rationale: rationale.value }); drawProgress(); },
  });
  return make("div", { className: "criterion" },
    make("h3", { onclick: () => activate(number) }, wording.name),
    wording.question && make("p", { className: "detail" }, wording.question),
    make("div", { className: "levels" }, ...[...wording.levels, cannotJudge].map(level => levelButton(number, level, cell))),
    ...cell.quotes.map(quote => quoteRow(number, quote, cell)),
    !cell.quotes.length && make("p", { className: "quiet detail" }, say("select_a_passage")),
    rationale);
}

function drawCriteria() {
  byId("criteria").replaceChildren(...play.asked.map(criterionBox));
  activate(active);
  drawProgress();
}

function activate(number) {
  active = Math.max(0, Math.min(number, play.asked.length - 1));
  [...byId("criteria").children].forEach((box, at) => box.classList.toggle("active", at === active));
}

function moveTo(number) {
  activate(number);
  byId("criteria").children[active].scrollIntoView({ block: "nearest" });
}

function change(number, changes) {
  work.change(play, play.asked[number], changes);
  active = number;
  drawCriteria();
}

function score(number, value) {
  const { levels } = batch.wordings[play.asked[number].wording];
  if (batch.followUp || !(value === CANNOT_JUDGE || levels.some(level => level.score === value))) return;
  change(number, { score: value });
  byId("reader").focus({ preventScroll: true });
}

// A selection that overlaps an earlier one takes its place, so that adjusting it leaves one quote.
function takeSelection() {
  const quote = reader.selection();
  if (!quote || play.asked[active].quotes?.length) return;
  if (quote.text.length > LONGEST_QUOTE) return tell(say("quote_too_long"));
  const { quotes } = work.cell(play, play.asked[active]);
  const others = quotes.filter(({ text }) => !quote.text.includes(text) && !text.includes(quote.text));
  tell("");
  change(active, { quotes: [...others, quote] });
}

function openPlay(number) {
  if (!batch.plays[number]) return;
  play = batch.plays[number];
  work.state.play = byId("plays").selectedIndex = number;
  work.keep();
  reader.show(byId(`play-${number}`));
  if (!reader.paragraphs.length) byId("reader").textContent = say("no_text", { id: play.id });
  const headings = reader.headings().map(heading => new Option(heading.textContent));
  byId("scenes").replaceChildren(new Option(say("scenes")), ...headings);
  byId("scenes").hidden = !headings.length;
  active = Math.max(0, play.asked.findIndex(asked => !isDone(play, asked)));
  drawCriteria();
  byId("reader").focus({ preventScroll: true });
}

function showHelp(shown) {
  byId("help").hidden = !shown;
  byId("side").scrollTop = 0;
  work.state.begun ||= !shown;
  work.keep();
}

function drawAll() {
  byId("background").value = work.state.background;
  byId("help").hidden = work.state.begun;
  openPlay(work.state.play);
}

function saveFile() {
  const href = URL.createObjectURL(new Blob([work.asFile()], { type: "application/json" }));
  const download = `${batch.rater}-${batch.code}.json`;
  make("a", { href, download }).click();
  tell(say(countLeft() ? "saved_part" : "saved_all", { file: download, left: countLeft() }));
}

async function loadFile(file) {
  const trouble = work.load(await file.text());
  if (!trouble) drawAll();
  tell(say(trouble ?? "loaded", { file: file.name }));
  byId("file").value = "";
}

// By the key's place, so that it works while a Korean input method is on.
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, input")) {
    if (event.key === "Escape") byId("reader").focus({ preventScroll: true });
    return;
  }
  const isLast = active === play.asked.length - 1;
  const actions = {
    KeyX: () => score(active, CANNOT_JUDGE),
    KeyJ: () => moveTo(active + 1),
    KeyK: () => moveTo(active - 1),
    KeyN: () => openPlay(work.state.play + 1),
    KeyP: () => openPlay(work.state.play - 1),
    KeyR: () => byId("criteria").children[active].querySelector("textarea").focus(),
  };
  if (!event.target.matches("button, select")) actions.Enter = actions.NumpadEnter = isLast ? actions.KeyN : actions.KeyJ;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  const action = digit ? () => score(active, Number(digit[1])) : actions[event.code];
  if (!action) return;
  event.preventDefault();
  action();
}

let isDragging = false;
let selectionTimer;
addEventListener("pointerdown", event => { isDragging = byId("reader").contains(event.target); });
addEventListener("pointercancel", () => { isDragging = false; });
addEventListener("pointerup", () => {
  if (isDragging) takeSelection();
  isDragging = false;
  clearTimeout(selectionTimer);
});
document.addEventListener("selectionchange", () => {
  clearTimeout(selectionTimer);
  const before = [play, active];
  // By touch or by keys a selection has no end, but a pause. It is for the criterion that was open then.
  if (!isDragging) selectionTimer = setTimeout(() => before[0] === play && before[1] === active && takeSelection(), 300);
});
addEventListener("keydown", onKey);
addEventListener("beforeunload", event => { if (!work.isKept && work.hasUnsent) event.preventDefault(); });
addEventListener("storage", event => {
  if (event.key !== work.key) return;
  const here = work.state.play;
  work.restore(); // the same rater, in another tab
  work.state.play = here;
  drawCriteria();
});
byId("plays").append(...batch.plays.map(() => new Option()));
byId("plays").onchange = event => openPlay(event.target.selectedIndex);
byId("previous").onclick = () => openPlay(work.state.play - 1);
byId("next").onclick = () => openPlay(work.state.play + 1);
byId("scenes").onchange = ({ target }) => {
  if (target.selectedIndex) reader.scrollTo(reader.headings()[target.selectedIndex - 1]);
  target.selectedIndex = 0;
  byId("reader").focus({ preventScroll: true });
};
byId("open-help").onclick = () => showHelp(byId("help").hidden);
byId("close-help").onclick = () => showHelp(false);
byId("background").oninput = ({ target }) => { work.state.background = target.value; work.keep(); };
byId("erase").onclick = () => { if (confirm(say("erase_question"))) { work.erase(); drawAll(); } };
byId("save").onclick = saveFile;
byId("load").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => target.files[0] && loadFile(target.files[0]);
drawAll();
