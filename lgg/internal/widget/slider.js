// build takes a list of figures, each with a label, a caption and its svg.
function build(frames) {
  const slider = make("input", { type: "range", min: 0, max: frames.length - 1, value: frames.length >> 1 });
  const label = make("output", {});
  const picture = make("img", {});
  slider.oninput = () => {
    const frame = frames[slider.value];
    label.textContent = slider.ariaValueText = frame.label;
    picture.alt = frame.caption;
    picture.src = "data:image/svg+xml," + encodeURIComponent(frame.svg); // No script runs in an image.
  };
  slider.oninput();
  const style = `
    label { display: flex; align-items: center; gap: 10px; margin-bottom: 4px }
    input { width: 240px }
    img { max-width: 100% }`;
  return [make("style", {}, style), make("label", {}, slider, label), picture];
}
