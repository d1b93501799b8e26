// Builds elements from markdown-it's tokens. HTML in the text stays text, and an image becomes a
// link, so that a reply cannot make the browser fetch anything.

import { h } from "./dom.js";
import { copyButton } from "./icons.js";

const MAX_MARKDOWN_LENGTH = 1 << 20;

const parser = markdownit({ html: false, linkify: true, breaks: false });
// Otherwise `main.py` would be a link to Paraguay.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** @param {string | null} address */
function link(address) {
  if (!address || !/^(https?:\/\/|mailto:)/i.test(address)) return h("span");
  return h("a", { href: address, title: address, target: "_blank", rel: "noopener noreferrer" });
}

/** @param {MarkdownToken} token One that opens an element. The parser chooses the tag. */
function container(token) {
  if (token.type === "link_open") return link(token.attrGet("href"));
  return h(/** @type {keyof HTMLElementTagNameMap} */ (token.hidden ? "span" : token.tag), {
    start: token.attrGet("start") ?? undefined,
    "data-align": token.attrGet("style")?.replace("text-align:", ""),
  });
}

/** @param {MarkdownToken} token */
function leaf(token) {
  switch (token.type) {
    case "inline":
      return build(token.children ?? []);
    case "fence":
    case "code_block":
      return codeBlock(token.content.replace(/\n$/, ""), token.info.trim().split(/\s/)[0]);
    case "code_inline":
      return h("code", {}, token.content);
    case "image": {
      const element = link(token.attrGet("src"));
      element.append(`Image: ${token.content || token.attrGet("src")}`);
      return element;
    }
    case "softbreak":
      return "\n";
    case "hardbreak":
      return h("br");
    case "hr":
      return h("hr");
    default:
      return token.content;
  }
}

/** @param {MarkdownToken[]} tokens */
function build(tokens) {
  const root = document.createDocumentFragment();
  /** @type {ParentNode} */
  let parent = root;
  for (const token of tokens) {
    if (token.nesting === 1) parent = parent.appendChild(container(token));
    else if (token.nesting === -1) parent = parent.parentNode ?? root;
    else parent.append(leaf(token));
  }
  return root;
}

/**
 * @param {string} code
 * @param {string} label
 */
export function codeBlock(code, label) {
  const caption = h("figcaption", {}, h("span", {}, label), copyButton(code));
  return h("figure", "code", caption, h("pre", { tabindex: 0 }, code));
}

/** @param {string} text */
export function markdown(text) {
  if (text.length > MAX_MARKDOWN_LENGTH) return h("div", "prose plain", text);
  return h("div", "prose", build(parser.parse(text, {})));
}

/** Markdown that grows at its end. Only its last two blocks are parsed and drawn again. */
export class GrowingMarkdown {
  element = h("div", "prose");
  #unsettled = "";
  /** @type {ChildNode[]} */
  #drawn = [];

  /** @param {string} text */
  append(text) {
    if (!text) return;
    this.#unsettled += text;
    const tokens = parser.parse(this.#unsettled, {});
    const blocks = tokens.filter((token) => token.level === 0 && token.map);
    const first = blocks.at(-2) ?? blocks[0];
    const split = Math.max(tokens.indexOf(first), 0);
    const tail = build(tokens.slice(split));

    for (const node of this.#drawn) node.remove();
    this.#drawn = [...tail.childNodes];
    this.element.append(build(tokens.slice(0, split)), tail);
    if (split > 0) {
      const lines = this.#unsettled.split(/\r\n?|\n/);
      this.#unsettled = lines.slice(first.map?.[0]).join("\n");
    }
  }
}
