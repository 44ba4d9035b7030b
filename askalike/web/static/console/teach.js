import { call, reload } from "./api.js";
import { labelSearch, newEntry, save, undo } from "./lessons.js";
import { answerBox, button, controls, count, field, form, h, lines, paged, said, section, soft, submit, when } from "./ui.js";

const open = (label) => (location.hash = `teach/${encodeURIComponent(label)}`);

export async function teach(label) {
  const create = async () => {
    const saved = await newEntry();
    if (saved) open(saved.label);
  };
  return [
    soft("A change is live within two seconds. Run askalike export to write it into data/."),
    controls(button("New entry", create, { className: "main" })),
    h("div", { className: "pair" }, label && editor(await call("label", { label })), h("section", null, labelSearch(open))),
  ];
}

function editor({ label, title, answer, examples, total }) {
  const send = async (lesson, done) => (await save({ label, ...lesson }, () => done)) && reload();
  const remove = (text) => button("Remove", () => send({ kind: "remove", text }, "Removed."), { "aria-label": `Remove ${text}` });
  return section([title, title !== label && h("small", null, ` ${label}`)],
    answer !== null && form((typed) => send({ kind: "answer", answer: typed.answer, replacing: answer }, "The answer is live."),
      field("Answer", "textarea", { name: "answer", rows: 4, value: answer, required: true }),
      controls(submit("Save answer"))),
    h("h2", null, count(total, "example"), total > examples.length && h("small", null, ` the last ${examples.length}`)),
    h("ul", { className: "plain" }, examples.map((text) => h("li", null, said(text), (answer === null || text !== title) && remove(text)))),
    form((typed) => send({ kind: "examples", examples: lines(typed.examples) }, "Taught."),
      field("More examples, one a line", "textarea", { name: "examples", rows: 2, required: true }),
      controls(submit("Add"))));
}

export const history = () => paged(async (offset) => {
  const { changes, page } = await call("changes", { offset });
  return [changes.map(change), changes.length === page];
}, "Nothing has been taught yet.");

function change({ id, time, label, title, examples, answer, previous_answer, undoes, undone, state }) {
  const what = undoes === id ? "Erased a customer's examples" : undoes ? "Undo" : !label ? "Dismissed a group" : answer === null ? "Examples" : previous_answer === null ? "New entry" : "New answer";
  const example = (item) => h("li", { dir: "auto" }, `${item.is_added ? "+" : "−"} ${item.text}${item.label === label ? "" : ` (${item.label})`}`);
  return section([label && undoes !== id ? `${what}: ${title}` : what, h("small", null, ` ${when(time)}${undoes || (!label && !undone) ? "" : `; ${state}`}`)],
    h("ul", { className: "plain" }, examples.map(example)),
    answer !== null && [answerBox(answer), previous_answer && soft("Before: ", said(previous_answer))],
    !undone && !undoes && controls(button("Undo", () => undo(id))));
}
