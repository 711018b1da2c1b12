<!-- An HTML or SVG file as a browser would draw it, in a frame that can run nothing and go nowhere. -->
<script lang="ts">
  let { name, markup }: { name: string; markup: string } = $props();

  function prepare({ currentTarget: frame }: { currentTarget: Element }): void {
    const page = frame instanceof HTMLIFrameElement ? frame.contentDocument : null;
    if (!page?.defaultView) return;
    // The frame inherits the window's policy, which forbids the file's own <style>.
    const sheet = new page.defaultView.CSSStyleSheet();
    sheet.replaceSync(page.querySelector("style")?.textContent ?? "");
    page.adoptedStyleSheets = [sheet];
    // What is folded away is shared too.
    for (const part of page.querySelectorAll("details")) part.open = true;
    for (const link of page.querySelectorAll("a")) link.href = `about:srcdoc${link.hash}`;
  }
</script>

<iframe title={name} sandbox="allow-same-origin" srcdoc={markup} onload={prepare}></iframe>

<style>
  iframe {
    width: 100%;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: #ffffff;
    color-scheme: light;
  }
</style>
