import starlight from "@astrojs/starlight";

export default {
  integrations: [starlight({ title: "Sluice", pagefind: false, lastUpdated: true,
    editLink: { baseUrl: "https://example.org/edit/" } })],
};
