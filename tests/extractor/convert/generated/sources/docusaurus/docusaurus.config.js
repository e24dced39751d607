export default {
  title: "Sluice",
  url: "https://example.org",
  baseUrl: "/sluice/",
  presets: [["classic", { blog: { onInlineAuthors: "ignore", onUntruncatedBlogPosts: "ignore" },
    docs: { editUrl: "https://example.org/edit/" } }]],
  onBrokenLinks: "ignore",
  themeConfig: {
    announcementBar: { content: "Sluice 2.4 is out. Read the release notes on the blog." },
    navbar: { title: "Sluice", items: [{ to: "docs/guide", label: "Docs" }, { to: "blog", label: "Blog" }] },
    footer: { links: [{ title: "Learn", items: [{ to: "docs/guide", label: "Guide" }] }],
      copyright: "Copyright 2025 The Sluice project" },
  },
};
