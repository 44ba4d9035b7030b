import { call } from "./api.js";
import { controls, h, percent, section, soft, table } from "./ui.js";

const NAMES = { answer: "answered", clarify: "clarified", decline: "declined" };
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const listed = (header, rows, empty) => (rows.length ? table(header, rows) : soft(empty));

export async function trends(span) {
  const days = +span || 28, found = await call("trends", { days });
  const day = (at) => new Date(1000 * (found.first_day + at * 86400)).toLocaleDateString([], { dateStyle: "medium", timeZone: "UTC" });
  const kinds = Object.entries(found.decisions);
  const totals = found.decisions.answer.map((_, at) => sum(kinds.map(([, counts]) => counts[at])));
  const bar = (value, most, more) => h("i", { style: { height: `${(100 * value) / (most || 1)}%` }, ...more });
  const stack = (total, at) => h("span", { title: `${day(at)}: ${total}, ${percent(total ? found.decisions.answer[at] / total : null)} answered` },
    kinds.map(([kind, counts]) => bar(counts[at], Math.max(...totals), { className: `is-${kind}` })));
  const spark = (counts) => h("div", { className: "bars", role: "img", "aria-label": counts.join(", ") }, counts.map((n, at) => bar(n, Math.max(...counts), { title: `${day(at)}: ${n}` })));
  const figure = (value, caption) => h("div", { className: "figure" }, h("b", null, value), h("span", { className: "soft" }, caption));
  return [
    controls("The last ", [7, 28, 90].map((n) => (n === days ? h("b", null, `${n} days`) : h("a", { href: `#trends/${n}` }, `${n} days`)))),
    h("div", { className: "figures" }, figure(found.messages.toLocaleString("en"), "messages"),
      kinds.map(([kind, counts]) => figure(percent(found.messages ? sum(counts) / found.messages : null), NAMES[kind]))),
    section("Messages by day",
      h("p", { className: "legend" }, kinds.map(([kind]) => h("span", null, h("i", { className: `swatch is-${kind}` }), NAMES[kind]))),
      h("div", { className: "stacks", role: "img", "aria-label": `Messages by day: ${totals.join(", ")}` }, totals.map(stack)),
      h("div", { className: "ends soft" }, h("span", null, day(0)), h("span", null, `at most ${Math.max(...totals).toLocaleString("en")} a day`), h("span", null, day(totals.length - 1)))),
    h("div", { className: "pair" },
      section("Rising this week", listed(["Topic", "This week", "A week before"], found.rising.map((t) => [t.title, t.this_week, t.is_new ? "new" : t.weekly_before]), "No topic stands out from the three weeks before.")),
      section("New and unanswered this week", listed(["Message", "Times"], found.unanswered.map((t) => [t.text, t.size]), "No new group in the inbox has three messages."))),
    h("div", { className: "pair" },
      section("Most asked", listed(["Topic", "Messages", "By day"], found.topics.map((t) => [t.title, sum(t.days), spark(t.days)]), "No messages yet.")),
      section("Thumbs", listed(["Entry", "Up", "Down"], found.thumbs.map((t) => [t.title, t.up, t.down]), "No thumbs yet."))),
  ];
}
