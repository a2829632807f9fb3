// The bar at the top of the window under `replay --headed`.

export async function waitForClick(text, label) {
  const bar = document.createElement("p");
  const button = Object.assign(document.createElement("button"), { textContent: label });
  bar.style = "position: fixed; inset: 0 0 auto; margin: 0; padding: 8px; background: #ffe9a8; font: 15px sans-serif";
  bar.append(`${text} `, button);
  document.body.append(bar);
  await new Promise((clicked) => (bar.onclick = clicked));
  bar.remove();
}
