// Elements. Strings only ever become text nodes, so no name or message can become markup.

// Children may be nested in arrays; those that are absent, false or empty are left out.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const div = (name, ...children) => html("div", { class: name }, children);
const note = (text) => html("p", { class: "soft" }, text);
const tinted = (colour) => `color: var(--${colour})`;
const seriesColour = (index) => `series-${index % 8}`;

const card = (title, about, ...children) =>
  div("card", html("h3", {}, title), about && note(about), children);

// Null if it would be empty.
function grid(...cards) {
  const node = div("grid", cards);
  return node.firstChild && node;
}

const tile = (value, label, tone) => value && div("tile", html("b", { class: tone }, value), label);

const tones = new Map([
  ...["passed", "met", "faster", "fixed"].map((word) => [word, "good"]),
  ...["too noisy", "less accurate"].map((word) => [word, "warn"]),
  ...["skipped", "not evaluated", "same", "new", "untimed"].map((word) => [word, "soft"]),
]);
const toneOf = (word) => tones.get(spoken(word)) ?? "bad";
const badge = (word) => html("span", { class: `badge ${toneOf(word)}` }, spoken(word));

// `entries` are [name, colour].
const legend = (entries) =>
  div("legend", [...entries].slice(0, 24).map(([name, colour]) =>
    html("span", {}, html("i", { style: tinted(colour) }), name)));

// `entries` are [name, value]; those without a value are left out.
const definitions = (entries) =>
  html("dl", {}, entries.filter(([, value]) => (value ?? "") !== "").map(([name, value]) =>
    [html("dt", {}, name), html("dd", {}, String(value))]));

// Fills `list` with the first few items and returns a button for more, so that the page stays
// small however many there are.
function showSome(list, items, first, render) {
  const more = html("button", { class: "control more" });
  const add = (many) => {
    const shown = list.children.length;
    filled(list, {}, items.slice(shown, shown + many).map(render));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${count(left)} left)`;
    if (left === 0) more.remove();
  };
  more.addEventListener("click", () => {
    add(2 * first);
    drawCharts();
  });
  add(first);
  return items.length > first && more;
}

function someOf(name, items, first, render) {
  const list = div(name);
  return items.length > 0 && html("div", {}, list, showSome(list, items, first, render));
}
