<!-- An HTML or SVG file as a browser would draw it, in a frame that can run nothing and go nowhere. -->
<script lang="ts">
  let { name, markup }: { name: string; markup: string } = $props();
  let height: number | undefined = $state();

  function prepare({ currentTarget: frame }: { currentTarget: Element }): void {
    const page = frame instanceof HTMLIFrameElement ? frame.contentDocument : null;
    if (!page?.defaultView) return;
    // The frame inherits the window's policy, which forbids the file's own <style>.
    const sheet = new page.defaultView.CSSStyleSheet();
    sheet.replaceSync(page.querySelector("style")?.textContent ?? "");
    page.adoptedStyleSheets = [sheet];
    // What is folded away is shared too.
    for (const part of page.querySelectorAll("details")) part.open = true;
    height = page.documentElement.scrollHeight;
  }
</script>

<!-- The frame takes no focus, since it would keep Esc from the dialog. What is around it scrolls instead. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div role="region" aria-label={name} tabindex="0">
  <iframe title={name} sandbox="allow-same-origin" srcdoc={markup} onload={prepare} tabindex="-1" {height}></iframe>
</div>

<style>
  div {
    width: 100%;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: #ffffff;
    overflow-y: auto;
  }

  iframe {
    display: block;
    width: 100%;
    min-height: 100%;
    border: none;
    color-scheme: light;
    pointer-events: none;
  }
</style>
