// What the page uses of the two libraries that the build embeds.

interface MarkdownToken {
  type: string;
  tag: string;
  nesting: -1 | 0 | 1;
  level: number;
  content: string;
  info: string;
  hidden: boolean;
  /** The lines of a block: its first, and the one after its last. */
  map: [number, number] | null;
  children: MarkdownToken[] | null;
  attrGet(name: string): string | null;
}

declare function markdownit(options: { html: boolean; linkify: boolean; breaks: boolean }): {
  parse(text: string, environment: object): MarkdownToken[];
  linkify: { set(options: { fuzzyLink: boolean; fuzzyEmail: boolean }): void };
};

interface DiffPart {
  value: string[];
  added?: boolean;
  removed?: boolean;
}

declare const Diff: { diffArrays(before: string[], after: string[]): DiffPart[] };
