// The map of a G1 heap.

export async function tables(user) {
  await user.open("heap.html");
  await user.picture("regions");
  const seen = {
    squares: await user.lit(), offersPacking: await user.page.isVisible(".packed"),
    tables: await user.page.$$eval(".regions tbody", (tables) => tables.map(({ rows }) => [...rows].map(
      ({ cells: [name, ...figures] }) => [name.textContent, ...figures.map(({ dataset }) => Number(dataset.value))]))),
  };
  await user.open("heap.html", { type: "long[]", order: "address" });
  seen.squaresOfLongs = await user.lit();
  await user.open("heap.html", { type: "Mixed$Dead[]" });
  return { ...seen, squaresOfDead: await user.lit() };
}

export async function zooming(user) {
  await user.open("heap.html");
  await user.page.focus(".map canvas");
  await user.press("+", "+");
  const statuses = [];
  for (let square = 0; square < 40; square++) {
    await user.press("ArrowRight");
    statuses.push(...await user.text(".status"));
  }
  return statuses;
}
