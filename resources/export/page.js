"use strict";

// Shows the handout that app/export/html_page.cpp wrote into the page. Its texts are HTML, escaped
// there, and each answer comes with its outcome.

const find = (selector) => document.querySelector(selector);
const handout = JSON.parse(find('script[type="application/json"]').textContent);
const { pages, parts } = handout;

/** By page. Only the first answer counts. */
const answers = new Map();
const hintsTaken = new Map();
let page;
/** The address of the lesson's link whose picture is on show. */
let followed = null;

const ownFigure = () => (answers.has(page) ? page.revealed : page.shown);
const figure = () => ownFigure().links[followed] ?? ownFigure();
const phone = matchMedia("(max-width: 600px)");
const picture = () => (phone.matches && figure().narrow) || figure().wide;

function fill(selector, html) {
  find(selector).innerHTML = html ?? "";
  find(selector).hidden = !html;
}

function showCode() {
  fill(".code", parts[figure().code]);
  for (const line of figure().lit) find(`[data-line="${line}"]`)?.classList.add("lit");
  find(".lines").scrollTop = (find(".lit")?.offsetTop ?? 0) - find(".lines").clientHeight / 2;
}

function showFigure() {
  showCode();
  fill(".picture", parts[picture()?.svg]);
  fill("figcaption", figure().caption);
  const svg = find(".picture svg");
  svg?.style.setProperty("--natural-width", `${svg.viewBox.baseVal.width}px`);
  svg?.style.setProperty("--natural-height", `${svg.viewBox.baseVal.height}px`);
  find(".cover").hidden = Boolean(svg);
  find(".zoom").hidden = !svg;
  find(".aim").hidden = !picture()?.targets?.length;
  find(".picture").classList.toggle("aimed", !find(".aim").hidden);
  for (const link of document.querySelectorAll("[data-link]")) {
    if (link.dataset.link in ownFigure().links) link.href = location.hash;
    link.ariaCurrent = link.dataset.link === followed ? "true" : null;
  }
}

function choiceButton(choice) {
  const button = document.createElement("button");
  button.innerHTML = choice.label;
  button.onclick = () => answer(choice.outcome);
  return button;
}

function showExercise() {
  const given = answers.get(page);
  const hints = page.hints ?? [];
  const taken = hintsTaken.get(page) ?? 0;
  find(".exercise").hidden = !page.task;
  fill(".task", page.task);
  fill(".hints", hints.slice(0, taken).join(""));
  find(".hint").hidden = taken === hints.length;
  find(".elsewhere").hidden = Boolean(page.question);
  find(".answers").hidden = !page.question || Boolean(given);
  find(".choices").replaceChildren(...(page.question?.choices ?? []).map(choiceButton));
  find(".number").hidden = !page.question?.number;
  find(".number").reset();
  fill(".feedback", given?.feedback);
  find(".feedback").dataset.mood = given?.mood ?? "";
  find(".given")?.append(given.number);
}

function showPage() {
  const index = pages.indexOf(page);
  followed = null;
  fill("h1", page.title);
  fill(".goal", index === 0 ? handout.goal : "");
  fill(".prose", page.prose);
  showExercise();
  showFigure();
  find("select").selectedIndex = index;
  find(".back").disabled = index === 0;
  find(".next").disabled = index === pages.length - 1;
}

function answer(outcome) {
  answers.set(page, outcome);
  showPage();
  find(".exercise").scrollIntoView({ block: "nearest" });
}

function answerNumber(event) {
  event.preventDefault();
  const { truth, right, wrong } = page.question.number;
  const number = find(".number input").valueAsNumber;
  find(".number input").blur();
  answer(Math.abs(number - truth) <= Math.abs(truth) * 1e-12 ? right : { ...wrong, number });
}

/** As in the window: the nearest mark, or else whatever was drawn last. */
function answerClick(event) {
  if (!picture()?.targets) return;
  const toPicture = find(".picture svg").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
  const distance = ({ box: [left, top, width, height] }) =>
    Math.hypot(x - left - width / 2, y - top - height / 2);
  const under = picture().targets.filter(
    ({ box: [left, top, width, height] }) =>
      x >= left && x <= left + width && y >= top && y <= top + height,
  );
  const marks = under.filter(({ isMark }) => isMark).sort((a, b) => distance(a) - distance(b));
  const target = marks[0] ?? under.pop();
  if (target) answer(target.outcome);
}

function followLink(event) {
  const link = event.target.closest("[data-link][href]");
  if (!link) return;
  event.preventDefault();
  followed = followed === link.dataset.link ? null : link.dataset.link;
  showFigure();
  find("figure").scrollIntoView({ block: "nearest" });
}

const fragmentOf = ({ id }) => `#${encodeURI(id)}`;
const addressed = () => pages.findIndex((each) => fragmentOf(each) === location.hash);

function goTo(index) {
  if (!pages[index] || pages[index] === page) return;
  page = pages[index];
  location.replace(fragmentOf(page));
  showPage();
  scrollTo(0, 0);
}

function takeKey(event) {
  const here = pages.indexOf(page);
  const anywhere = { PageUp: here - 1, PageDown: here + 1 };
  const unlessTyping = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: pages.length - 1 };
  const isTyping = event.target.matches("input");
  const index = anywhere[event.key] ?? (isTyping ? undefined : unlessTyping[event.key]);
  if (index === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(index);
}

for (const [index, { title }] of pages.entries()) {
  find("h1").innerHTML = title;
  find("select").add(new Option(`${index + 1} of ${pages.length}: ${find("h1").textContent}`));
}
find("select").onchange = () => goTo(find("select").selectedIndex);
find(".back").onclick = () => goTo(pages.indexOf(page) - 1);
find(".next").onclick = () => goTo(pages.indexOf(page) + 1);
find(".number").onsubmit = answerNumber;
find(".give-up").onclick = () => answer(page.question.givingUp);
find(".picture").onclick = answerClick;
find(".hint").onclick = () => {
  hintsTaken.set(page, (hintsTaken.get(page) ?? 0) + 1);
  showPage();
};
find(".zoom").onclick = () => {
  find(".zoom").ariaPressed = String(find(".picture").classList.toggle("zoomed"));
};
phone.onchange = showFigure;
addEventListener("click", followLink);
addEventListener("keydown", takeKey);
addEventListener("hashchange", () => goTo(addressed()));

const opening = pages.findIndex(({ id }) => id === handout.opening);
goTo(addressed() >= 0 ? addressed() : Math.max(opening, 0));
