const { names, dots } = JSON.parse(document.getElementById("data").textContent);
const canvas = document.getElementById("map"), pen = canvas.getContext("2d");
const view = { dimensions: 2, zoom: 1, x: 0, y: 0, word: "" };
const colours = names.map((_, id) => document.querySelector(`#topic-${id} .swatch`)?.style.background);
let shown = [], dragged = 0;

function project([id, text, flatX, flatY, ...solid]) {
  let [x, y, depth] = [flatX - 0.5, flatY - 0.5, 0];
  if (view.dimensions === 3) {
    const [a, b, c] = solid.map((value) => value - 0.5), turn = view.x / 150 + 0.5, tilt = view.y / 150 + 0.3;
    const ahead = c * Math.cos(turn) - a * Math.sin(turn);
    x = a * Math.cos(turn) + c * Math.sin(turn);
    y = b * Math.cos(tilt) + ahead * Math.sin(tilt);
    depth = ahead * Math.cos(tilt) - b * Math.sin(tilt);
  }
  const width = canvas.clientWidth, height = canvas.clientHeight, flat = view.dimensions === 2;
  const scale = 0.92 * view.zoom / (1 - depth / 2);
  x = width / 2 + x * scale * (flat ? width : Math.min(width, height)) + (flat ? view.x : 0);
  y = height / 2 + y * scale * (flat ? height : Math.min(width, height)) + (flat ? view.y : 0);
  return { id, text, x, y, depth };
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  shown = dots.map(project).sort((a, b) => a.depth - b.depth);
  const middles = [];
  for (const dot of shown) {
    pen.globalAlpha = dot.text.toLowerCase().includes(view.word) ? 0.8 : 0.06;
    pen.fillStyle = colours[dot.id] || "#999";
    pen.beginPath();
    pen.arc(dot.x, dot.y, (dots.length > 1000 ? 2.2 : 3.5) * (1 + dot.depth), 0, 7);
    pen.fill();
    if (dot.id >= 0) (middles[dot.id] ??= []).push(dot);
  }
  const style = getComputedStyle(canvas), boxes = [];
  Object.assign(pen, { globalAlpha: 1, font: "600 12px system-ui", textAlign: "center", lineWidth: 3 });
  Object.assign(pen, { fillStyle: style.color, strokeStyle: style.backgroundColor, lineJoin: "round" });
  middles.forEach((own, id) => {  // the largest first; a name that would overlap waits for a zoom
    const [x, y] = ["x", "y"].map((axis) => own.reduce((sum, dot) => sum + dot[axis], 0) / own.length);
    const half = pen.measureText(names[id]).width / 2 + 6;
    if (boxes.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < 20)) return;
    boxes.push({ x, y, half });
    pen.strokeText(names[id], x, y);
    pen.fillText(names[id], x, y);
  });
}

function dotAt({ offsetX, offsetY }) {
  const distance = (dot) => Math.hypot(dot.x - offsetX, dot.y - offsetY);
  const nearest = shown.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
  return distance(nearest) < 12 ? nearest : null;
}

function change(x, y, factor = 1) {
  const zoom = Math.min(Math.max(view.zoom * factor, 0.5), 30);
  const shift = view.dimensions === 2 ? zoom / view.zoom : 1;
  Object.assign(view, { x: view.x * shift + x, y: view.y * shift + y, zoom });
  draw();
}

canvas.onpointerdown = () => (dragged = 0);
canvas.onpointermove = (event) => {
  if (event.buttons) return dragged++, change(event.movementX, event.movementY);
  const dot = dotAt(event);
  if (dot) document.getElementById("pointed").textContent = `${names[dot.id] ?? "unassigned"}: ${dot.text}`;
};
canvas.onclick = (event) => {
  const dot = dragged < 3 && dotAt(event);
  if (dot && dot.id >= 0) location.hash = `topic-${dot.id}`;
};
canvas.onwheel = (event) => (event.preventDefault(), change(0, 0, event.deltaY < 0 ? 1.15 : 1 / 1.15));
canvas.onkeydown = (event) => {
  const moves = { ArrowLeft: [30, 0], ArrowRight: [-30, 0], ArrowUp: [0, 30], ArrowDown: [0, -30], "+": [0, 0, 1.3], "-": [0, 0, 1 / 1.3] };
  if (moves[event.key]) event.preventDefault(), change(...moves[event.key]);
};
for (const radio of document.getElementsByName("view")) {
  radio.onchange = () => (Object.assign(view, { dimensions: +radio.value, zoom: 1, x: 0, y: 0 }), draw());
}
document.getElementById("find").oninput = (event) => ((view.word = event.target.value.toLowerCase()), draw());
new ResizeObserver(draw).observe(canvas);
