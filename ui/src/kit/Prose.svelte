<!-- A message, with the parts between backticks set as code. It is only ever text. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`]+)`/) as part, index (index)}{#if index % 2}<code>{part}</code>{:else}{part}{/if}{/each}
