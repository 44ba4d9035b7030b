// Building pages. Strings only ever become text nodes, never markup.

export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  fill(element, children);
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...children.flat(9).filter((child) => child || child === 0));
export const soft = (...children) => h("p", { className: "soft" }, children);
export const said = (text) => h("span", { dir: "auto" }, text);
export const answerBox = (text) => h("p", { className: "answer", dir: "auto" }, text);
export const section = (title, ...children) => h("section", null, h("h2", { dir: "auto" }, title), children);
export const controls = (...children) => h("p", { className: "controls" }, children);
export const field = (label, tag, properties) => h("label", { className: "field" }, label, h(tag, { dir: "auto", ...properties }));
export const submit = (text) => h("button", { className: "main" }, text);
export const percent = (share) => (share == null ? "n/a" : `${Math.round(100 * share)}%`);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const when = (seconds) => new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const lines = (text) => text.split("\n").filter((line) => line.trim());

export function table(header, rows) {
  const row = (tag) => (cells) => h("tr", null, cells.map((cell) => h(tag, { dir: "auto", className: typeof cell === "number" ? "number" : "" }, typeof cell === "number" ? cell.toLocaleString("en") : cell)));
  return h("table", null, row("th")(header), rows.map(row("td")));
}

export function tell(...children) {
  fill(document.getElementById("status"), children);
}

export const complain = (error) => tell(h("span", { className: "problem" }, error.message));

export function button(text, work, properties) {
  const element = h("button", { type: "button", ...properties }, text);
  element.onclick = once(work, complain);
  return element;
}

// What was typed stays in the form if it is refused.
export function form(work, ...children) {
  const problem = h("p", { className: "problem", role: "alert" });
  const element = h("form", null, children, problem);
  const send = once(() => work(Object.fromEntries(new FormData(element))), (error) => fill(problem, error.message));
  element.onsubmit = (event) => (event.preventDefault(), fill(problem), send());
  return element;
}

function once(work, onError) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      await work();
    } catch (error) {
      onError(error);
    }
    busy = false;
  };
}

// Resolves to what `build` passes to `done`, or to undefined on Escape or Cancel.
export function dialog(title, build) {
  return new Promise((resolve) => {
    const element = h("dialog", { "aria-label": title });
    const done = (result) => (element.close(), element.remove(), resolve(result));
    fill(element, h("h2", null, title), build(done, button("Cancel", () => done())));
    element.oncancel = () => done();
    document.body.append(element);
    element.showModal();
  });
}

// A list that loads a page at a time. `load(offset)` returns its elements, and whether more follow.
export async function paged(load, empty) {
  const list = h("div"), more = button("Show more", next);
  async function next() {
    const [elements, hasMore] = await load(list.children.length);
    list.append(...elements);
    more.hidden = !hasMore;
  }
  await next();
  return list.children.length ? [list, controls(more)] : h("section", null, soft(empty));
}
