// The two pages that take a message: Try it, and Agent assist.
import { call } from "./api.js";
import { answerBox, button, controls, field, fill, form, h, percent, said, section, soft, submit, table, tell } from "./ui.js";

function asking(name, box, action, show) {
  const result = h("div", { "aria-live": "polite" });
  async function ask({ text, slots }) {
    const pairs = slots.split(",").filter((pair) => pair.trim()).map((pair) => pair.split("=").map((part) => part.trim()));
    if (pairs.some((pair) => pair.length !== 2)) throw new Error("Write slots as plan=plus, country=UK.");
    fill(result, show(await call(name, { text, context: Object.fromEntries(pairs) })));
  }
  const slots = field("Slots, if answers depend on them", "input", { name: "slots", placeholder: "plan=plus" });
  return [h("section", null, form(ask, box, slots, controls(submit(action)))), result];
}

const link = (label, text = label) => h("a", { href: `#teach/${encodeURIComponent(label)}` }, text);

export const tryIt = () => asking("try", field("Message", "input", { name: "text", required: true }), "Try", (match) => [
  h("section", null,
    h("h2", { className: "verdict" }, h("i", { className: `swatch is-${match.decision}` }), `${match.decision}, ${percent(match.confidence)} sure`),
    soft(`Because ${match.why}.`), match.answers.map(answerBox)),
  h("div", { className: "pair" },
    section("Nearest examples", table(["Similarity", "Example", "Label"], match.neighbors.map(({ similarity, text, label }) => [similarity.toFixed(2), text, link(label)]))),
    section("Likeliest labels", table(["Confidence", "Label"], match.ranking.map(({ confidence, label, title }) => [percent(confidence), link(label, title)])))),
]);

function copyable(text) {
  const box = answerBox(text);
  async function copy() {
    getSelection().selectAllChildren(box);  // browsers offer the clipboard only over HTTPS
    tell(await navigator.clipboard?.writeText(text).then(() => "Copied.", () => "") || "Selected. Press Ctrl-C.");
  }
  return [box, controls(button("Copy", copy))];
}

export const assist = () => asking("assist", field("The customer's message", "textarea", { name: "text", rows: 4, required: true }), "Find replies", ({ replies, similar, complete }) => {
  const only = (conditions) => Object.entries(conditions).map(([slot, values]) => `; only if ${slot} is ${values.join(" or ")}`);
  const item = (question, note, answer) => [h("h3", null, said(question), h("small", null, " ", note)), copyable(answer)];
  return h("div", { className: "pair" },
    section("Ready replies", replies.map((reply) => item(reply.question, [reply.confidence === null ? "also asked" : percent(reply.confidence), only(reply.conditions)], reply.answer)), !replies.length && soft("No entry fits.")),
    section("Similar past questions", similar.map((past) => item(past.question, `answered by ${past.by === "bot" ? "the bot" : "an agent"}`, past.answer)),
      complete ? !similar.length && soft("None is like it.") : soft("Older questions are still being read. Ask again in a moment.")));
});
