export default {
  title: "Sluice",
  themeConfig: {
    nav: [{ text: "Guide", link: "/guide" }, { text: "Reference", link: "/reference" }],
    sidebar: [{ text: "Manual", items: [
      { text: "Retrying", link: "/guide" }, { text: "Configuration", link: "/reference" }] }],
    editLink: { pattern: "https://example.org/edit/:path" },
    footer: { copyright: "Copyright 2025 The Sluice project" },
  },
};
