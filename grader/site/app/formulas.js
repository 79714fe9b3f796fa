// Typesetting a lesson's formulas, which come as TeX.

export async function typesetFormulas() {
  const formulas = document.querySelectorAll(".math");
  if (!formulas.length) return;
  await import("katex"); // it sets a global
  for (const formula of formulas) {
    const displayMode = formula.classList.contains("block");
    globalThis.katex.render(formula.textContent, formula, { displayMode, throwOnError: false, strict: false });
  }
}
