// The map of a program that has only malloc.

export async function owners(user) {
  await user.open("map.html");
  await user.picture("malloc");
  await user.page.hover(".malloc canvas", { position: { x: 30, y: 3 } });
  return {
    hasPageMap: await user.page.isVisible(".map"), owners: await user.rows(".malloc"), mappings: await user.rows(".mappings"),
    status: await user.page.textContent(".malloc-status"),
    colours: await user.page.$eval(".malloc canvas", (canvas) =>
      new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size),
  };
}
