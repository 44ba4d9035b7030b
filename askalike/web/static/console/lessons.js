// Saving a change, as both the inbox and the Teach page do.
import { call, reload } from "./api.js";
import { button, complain, controls, dialog, field, fill, form, h, lines, said, soft, submit, table, tell } from "./ui.js";

let last = null;

// Returns the saved change, or undefined if its effects put the builder off.
export async function save(lesson, describe) {
  const { moved, drawn } = await call("preview", lesson);
  if ((moved.length || drawn.length) && !(await confirmEffects(moved, drawn))) return;
  const saved = await call("teach", lesson);
  last = saved.change;
  tell(said(describe(saved)), button("Undo", undoLast));
  return saved;
}

export async function undo(change) {
  await call("undo", { change });
  last = null;
  reload();
  tell("Undone.");
}

export const undoLast = async () => last && undo(last);

function confirmEffects(moved, drawn) {
  const list = (why, effects) => effects.length > 0 && [
    soft(why),
    table(["Example", "Now", "Then"], effects.map(({ text, label, becomes }) => [text, label, becomes])),
  ];
  return dialog("Some stored examples would change label", (done, cancel) => [
    list("These would move:", moved),
    list("These keep their label, but messages like them would go elsewhere:", drawn),
    controls(button("Save anyway", () => done(true), { className: "main", autofocus: true }), cancel),
  ]);
}

export function labelSearch(pick) {
  const list = h("ul", { className: "plain" }), note = soft();
  let newest = 0;
  async function search(text) {
    const turn = ++newest, { labels, total } = await call("labels", { search: text });
    if (turn !== newest) return;
    const choice = ({ label, title }) => button([said(title), title !== label && h("small", null, ` ${label}`)], () => pick(label));
    fill(list, labels.map((found) => h("li", null, choice(found))));
    fill(note, total > labels.length ? `${total - labels.length} more. Type to narrow them.` : !total && "Nothing has those words.");
  }
  const box = field("Find an entry or intent", "input", { type: "search", oninput: (event) => search(event.target.value).catch(complain) });
  box.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    search(event.target.value).then(() => list.querySelector("button")?.click(), complain);
  };
  search("").catch(complain);
  return [box, list, note];
}

export function newEntry(question = "", more = {}) {
  return dialog("New entry", (done, cancel) => form(
    async ({ question, answer, examples = "" }) => {
      const lesson = { kind: "entry", question, answer, examples: lines(examples), ...more };
      const saved = await save(lesson, ({ title }) => `Added "${title}".`);
      if (saved) done(saved);
    },
    field("Question, as all customers will see it on buttons", "input", { name: "question", value: question, required: true }),
    field("Answer", "textarea", { name: "answer", rows: 4, required: true, autofocus: !!question }),
    !more.group && field("Other ways to ask, one a line", "textarea", { name: "examples", rows: 3 }),
    controls(submit("Save"), cancel),
  ));
}
