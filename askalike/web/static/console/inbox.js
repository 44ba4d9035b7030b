import { call, reload } from "./api.js";
import { labelSearch, newEntry, save, undoLast } from "./lessons.js";
import { button, complain, controls, count, dialog, h, paged, said, section, soft, tell, when } from "./ui.js";

const CAUSES = { decline: "declined", clarify: "clarified", disliked: "thumbed down" };

export async function inbox() {
  const list = await paged(async (offset) => {
    const { groups, total, page } = await call("inbox", { offset });
    const unseen = groups.filter(({ id }) => !offset || !document.getElementById(`group-${id}`));
    return [unseen.map(card), offset + page < total];
  }, "Nothing is waiting. Messages that the bot declined, asked about or got a thumb down for will show here.");
  return [soft("Largest group first. Only ticked messages are taught; unticked ones stay here. ", h("kbd", null, "j"), " and ", h("kbd", null, "k"), " move, ", h("kbd", null, "u"), " undoes."), list];
}

function card(group) {
  const boxes = group.messages.map(() => h("input", { type: "checkbox", checked: true }));
  const ticked = (wanted) => group.messages.filter((_, at) => boxes[at].checked === wanted);
  const chosen = () => ({ group: group.id, messages: ticked(true).map(({ ids }) => ids[0]), leaving: ticked(false).flatMap(({ ids }) => ids) });
  const assign = (label) => label && save({ kind: "examples", label, ...chosen() }, ({ title }) => `Taught to "${title}".`);
  const search = () => dialog("Assign to", (done, cancel) => [labelSearch(done), controls(cancel)]);
  const keys = {};
  const action = (key, text, work) => (keys[key] = button([h("kbd", { "aria-hidden": true }, key), text], async () => (await work()) && leave(), { "aria-keyshortcuts": key }));
  const causes = Object.keys(group.causes).map((cause) => CAUSES[cause]).join(", ");
  const element = h("section", { id: `group-${group.id}`, tabIndex: 0, className: "group" },
    h("h2", null, count(group.size, "message"), h("small", null, ` ${causes}; last ${when(group.time)}`)),
    h("ul", { className: "plain" }, group.messages.map(({ text, ids, reply }, at) => h("li", null,
      h("label", null, boxes[at], said(text), reply && h("small", { dir: "auto" }, ` got: ${reply.slice(0, 90)}${reply.length > 90 ? "…" : ""}`)),
      ids.length > 1 && h("small", null, `×${ids.length}`)))),
    group.suggestions.length > 0 && controls(group.suggestions.map(({ label, title, clicks }, at) => action(`${at + 1}`, [said(title), clicks > 0 && h("small", null, ` ${count(clicks, "click")}`)], () => assign(label)))),
    controls(
      action("a", "Find an entry", async () => assign(await search())),
      action("n", "New entry", () => newEntry(ticked(true)[0]?.text, chosen())),
      action("o", "Out of scope", () => assign("out_of_scope")),
      action("d", "Dismiss", () => save({ kind: "dismiss", group: group.id }, () => "Dismissed.")),
    ));

  function leave() {
    const next = element.nextElementSibling ?? element.previousElementSibling;
    element.remove();
    next ? next.focus() : reload();
  }

  // Single keys act only while the group has the focus, and a held key only once.
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !"jk".includes(event.key))) return;
    const move = { j: element.nextElementSibling, k: element.previousElementSibling }[event.key];
    if (move || keys[event.key]) event.preventDefault(), move ? move.focus() : keys[event.key].click();
    else if (event.key === "u") undoLast().catch(complain);
  };
  return element;
}

export const handoffs = () => paged(async (offset) => {
  const { handoffs, page } = await call("handoffs", { offset });
  return [handoffs.map(handoff), handoffs.length === page];
}, "Nobody has asked for a person yet.");

function handoff({ conversation, time, contact, transcript, delivered }) {
  async function erase() {
    const sure = await dialog("Erase this conversation?", (done, cancel) => [
      h("p", null, "Its messages, thumbs, this request and the examples taught from it go for good."),
      controls(cancel, button("Erase", () => done(true))),
    ]);
    if (!sure) return;
    const { notes } = await call("erase", { conversation });
    reload();
    tell(said(["Erased.", ...notes].join(" ")));
  }
  return section([contact, h("small", null, ` ${when(time)}${delivered ? "; sent to the webhook" : ""}`)],
    transcript.map((line) => h("p", { className: line.from === "bot" ? "soft" : "" }, h("b", null, line.from === "bot" ? "Bot: " : "Customer: "), said(line.text))),
    controls(button("Erase conversation", erase), h("small", null, conversation)));
}
