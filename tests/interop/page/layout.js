// Measures the page that it is evaluated in.

function visibleTexts() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter((text) => text.data.trim() && text.parentElement.checkVisibility());
}

// Digits within an ID or a command may wrap with it.
function wrappedNumbers() {
  const wraps = (text, { 0: digits, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + digits.length);
    return new Set([...range.getClientRects()].map((line) => line.top)).size > 1;
  };
  return visibleTexts().flatMap((text) =>
    [...text.data.matchAll(/(?<!\S)\d\d+(?!\S)/g)].filter((number) => wraps(text, number)).map((number) => number[0]));
}

// A table may scroll within its own card.
function stickingOut() {
  const elements = [...document.querySelectorAll("body *:not(table, table *)")];
  return elements.filter((it) => it.getBoundingClientRect().right > innerWidth).map((it) => it.outerHTML.slice(0, 80));
}

// WCAG's relative luminance of CSS colours that lie on top of each other, from the lowest.
function luminance(colours) {
  const canvas = (window.canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  for (const colour of colours) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
    .map((byte) => byte / 255).map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function faintTexts() {
  const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  const looks = new Map(visibleTexts().map(({ data, parentElement: element }) =>
    [[...behind(element), getComputedStyle(element).color].join(";"), data]));
  return [...looks].flatMap(([look, text]) => {
    const colours = look.split(";");
    const [dark, light] = [luminance(colours), luminance(colours.slice(0, -1))].sort((a, b) => a - b);
    const contrast = (light + 0.05) / (dark + 0.05);
    return contrast < 4.5 ? [`${text}: ${contrast.toFixed(2)}`] : [];
  });
}
