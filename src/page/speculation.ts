// Runs in each document of a tab that is under site rules. The browser fetches what speculation rules name where no
// debugger can stop it, and follows redirects there, so all such rules are switched off.
const RULES = 'script[type="speculationrules" i]';

function switchOff(root: Document | Element): void {
  const isRules = root instanceof Element && root.matches(RULES);
  for (const script of isRules ? [root] : root.querySelectorAll(RULES)) {
    // Only its removal takes rules back. It returns to its place, for a framework that will look for it there.
    const { parentNode, nextSibling } = script;
    script.remove();
    script.setAttribute('type', 'text/plain');
    parentNode?.insertBefore(script, nextSibling);
  }
}

new MutationObserver((records) => {
  for (const { addedNodes } of records) for (const node of addedNodes) if (node instanceof Element) switchOff(node);
}).observe(document, { childList: true, subtree: true });
switchOff(document);
