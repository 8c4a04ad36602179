// Maps of pinned.rb, recorded in several ways.

export async function compaction(user) {
  await user.open("compaction.html", { packed: "1" });
  await user.picture("compaction");
  return { title: await user.text(".compaction h3"), blockers: await user.rows(".compaction"), packing: await user.text(".packing") };
}

export async function withoutHolders(user) {
  await user.open("sites.html", { holder: "KEPT" });
  return { advice: await user.text(".advice p"), figures: await user.text("#figures"), holders: await user.text(".holders .scroller") };
}

export async function time(user) {
  await user.open("sites.html", { flame: "time" });
  const whole = await user.frames();
  const chart = await user.boxOf(".chart canvas");
  await user.page.mouse.move(chart.x + chart.width * 0.3, chart.y + 50);
  await user.page.mouse.down();
  await user.page.mouse.move(chart.x + chart.width * 0.7, chart.y + 50);
  await user.page.mouse.up().then(user.settled);
  await user.picture("time");
  return { whole, part: await user.frames(), from: await user.page.inputValue(".range .from"), to: await user.page.inputValue(".range .to") };
}
