"use strict";
// The choices live in the address's fragment, so that a link or a reload shows the same view.

const PAGE = 300;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const form = byId("choices");
const boxes = [...form.querySelectorAll("[name=engine]")];
let limit = PAGE;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const one = (name, known, usual) => (known.includes(given.get(name)) ? given.get(name) : usual);
  for (const box of boxes) {
    box.checked = !given.has("engine") || given.getAll("engine").includes(box.value);
  }
  form.elements.input.value = one("input", data.inputs, "");
  form.elements.baseline.value = one("baseline", Object.keys(data.baselines), data.usual);
  show();
}

function writeAddress() {
  const { engines, input, baseline } = choices();
  const given = new URLSearchParams({ baseline });
  if (input) given.set("input", input);
  if (engines.length < boxes.length) {
    for (const name of engines.length ? engines.map((n) => data.engines[n]) : [""]) {
      given.append("engine", name);
    }
  }
  location.hash = given.toString();
  show();
}

function choices() {
  const input = form.elements.input.value;
  const baseline = form.elements.baseline.value;
  return {
    input,
    baseline,
    against: data.baselines[baseline],
    engines: boxes.flatMap((box, number) => (box.checked ? [number] : [])),
    rows: data.rows.flatMap((row, number) => (!input || row.input === input ? [number] : [])),
  };
}

function stepCell(cell, [ratio, tone]) {
  if (!cell) return make("td", "");
  const range = make("span", "muted", cell.range && ` (${cell.range})`);
  const details = [cell.tail, cell.use, cell.answer].map((text) => make("div", "muted", text));
  const time = make("div", "", make("strong", "", cell.time), range);
  return make("td", tone, time, make("div", "", ratio), ...details);
}

function showSteps({ against, engines, rows }) {
  const titles = engines.map((n) => data.engines[n] + (against.marked[n] ? " (baseline)" : ""));
  const body = make("tbody", "");
  let above = "";
  for (const number of rows.slice(0, limit)) {
    const row = data.rows[number];
    if (row.input !== above) {
      const title = Object.assign(make("th", "", row.input), { colSpan: engines.length + 1 });
      body.append(make("tr", "input", title));
      above = row.input;
    }
    const cells = engines.map((n) => stepCell(row.cells[n], against.cells[number][n]));
    body.append(make("tr", row.total ? "step total" : "step", make("th", "", row.step), ...cells));
  }
  byId("steps").replaceChildren(header(["Step", ...titles]), body);
  byId("more").hidden = rows.length <= limit;
  byId("more").textContent = `Show more of the ${rows.length.toLocaleString("en")} rows`;
}

function header(titles) {
  return make("thead", "", make("tr", "", ...titles.map((title) => make("th", "", title))));
}

function showRanking({ engines }) {
  const [titles, ...rows] = byId("ranking")?.rows ?? [];
  for (const row of rows) {
    const place = [...titles.cells].findIndex((cell) => cell.textContent === "Engine");
    // A remark may follow the title, and one title may begin with another.
    const fits = data.engines.map((title) => row.cells[place].textContent.startsWith(title) * title.length);
    row.hidden = !engines.includes(fits.indexOf(Math.max(...fits)));
  }
}

function showPlots({ engines, input, baseline }) {
  const wanted = data.inputs.length > 1 ? input : "";
  for (const figure of document.querySelectorAll("figure")) {
    figure.hidden = figure.dataset.input !== wanted || !["", baseline].includes(figure.dataset.baseline);
  }
  for (const marks of document.querySelectorAll("[data-engine]")) {
    const engine = Number(marks.dataset.engine);
    marks.style.display = engine < 0 || engines.includes(engine) ? "" : "none";
  }
  byId("unplotted").hidden = Boolean(document.querySelector("figure:not([hidden])"));
}

function show() {
  const chosen = choices();
  const { against, engines } = chosen;
  const list = (id, tag, texts) => byId(id).replaceChildren(...texts.map((t) => make(tag, "", t)));
  list("verdicts", "p", against.verdicts.filter(([n]) => n < 0 || engines.includes(n)).map(([, text]) => text));
  list("differences", "p", against.differences);
  list("cautions", "li", against.cautions);
  list("notes", "li", against.notes);
  for (const note of document.querySelectorAll(".whole")) {
    note.hidden = !chosen.input || data.inputs.length < 2;
  }
  showSteps(chosen);
  showRanking(chosen);
  showPlots(chosen);
}

function download(what, lines) {
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  Object.assign(make("a", ""), { href, download: `${data.name}-${what}.csv` }).click();
}

byId("summary").addEventListener("click", () => {
  const { against, engines, rows } = choices();
  const lines = rows.flatMap((row) =>
    engines
      .filter((n) => data.rows[row].cells[n])
      .map((n) => `${data.rows[row].cells[n].csv},${against.cells[row][n][2]}`),
  );
  download("summary", [data.summaryHeader, ...lines]);
});
byId("measurements")?.addEventListener("click", () => {
  const { engines, input } = choices();
  const lines = data.measurements.lines
    .filter(([engine, source]) => engines.includes(engine) && (!input || source === input))
    .map(([, , line]) => line);
  download("measurements", [data.measurements.header, ...lines]);
});
byId("more").addEventListener("click", () => {
  limit *= 4;
  show();
});
form.addEventListener("change", writeAddress);
addEventListener("hashchange", readAddress);
readAddress();
