#include "model/catalog.h"

#include "../config/config_folder.h"
#include "absl/strings/ascii.h"

namespace tau {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::StartsWith;

constexpr char kTwoProviders[] = R"(
providers:
  one: {base_url: "http://one.test", models: [a, shared]}
  two: {base_url: "http://two.test", models: [b, shared, "mistral:latest"]}
)";

class CatalogTest : public ConfigFolderTest {
 protected:
  void Configure(const std::string& yaml) { config.Set(Load(yaml)); }

  std::shared_ptr<Model> Usual() const { return *catalog->Choose("", "", dir.path(), environment); }

  // `provider:model`, or the error.
  std::string Choose(const std::string& provider = "", const std::string& model = "") const {
    const auto chosen = catalog->Choose(provider, model, dir.path(), environment);
    if (!chosen.ok()) return std::string(chosen.status().message());
    return (*chosen)->info().provider + ":" + (*chosen)->info().id;
  }

  std::string FailureOfACall() const {
    return std::string(Usual()->Complete({}, {}, {}).status().message());
  }

  CurrentConfig config{Load("")};
  const std::unique_ptr<ModelCatalog> catalog = NewModelCatalog(config);
};

TEST_F(CatalogTest, EchoServesUntilAVendorsKeyIsFound) {
  EXPECT_EQ(Choose(), "echo:echo");
  for (const std::string vendor :
       {"openai", "anthropic", "openrouter", "deepseek", "gemini", "groq", "mistral", "xai"}) {
    environment = Environment();
    environment.Set(absl::AsciiStrToUpper(vendor) + "_API_KEY", "k");
    EXPECT_EQ(Usual()->info().provider, vendor);
    EXPECT_THAT(Usual()->info().url, StartsWith("https://"));
    EXPECT_THAT(catalog->Available(environment), ElementsAre(Choose()));
  }
}

TEST_F(CatalogTest, SavedKeysCountAndDisabledVendorsDoNot) {
  dir.Write("auth.yaml", "api_keys: {groq: k}\ndisabled: [openai]\n");
  Configure("");
  environment.Set("OPENAI_API_KEY", "k");
  EXPECT_THAT(Choose(), StartsWith("groq:"));
  EXPECT_THAT(Choose("openai"), StartsWith("openai:"));
}

TEST_F(CatalogTest, AModelsNamePicksAmongSeveralKeys) {
  environment.Set("OPENAI_API_KEY", "k");
  environment.Set("ANTHROPIC_API_KEY", "k");
  EXPECT_EQ(Choose("", "claude-x"), "anthropic:claude-x");
  EXPECT_EQ(Choose("", "o3"), "openai:o3");
}

TEST_F(CatalogTest, AModelMayNameItsProviderOrHoldAColon) {
  Configure(kTwoProviders);
  EXPECT_EQ(Choose(), "one:a");
  EXPECT_EQ(Choose("two"), "two:b");
  EXPECT_EQ(Choose("", "two:shared"), "two:shared");
  EXPECT_EQ(Choose("", "shared"), "one:shared");
  EXPECT_EQ(Choose("", "b"), "two:b");
  EXPECT_EQ(Choose("", "llama3:8b"), "one:llama3:8b");
  EXPECT_EQ(Choose("", "ollama:llama3:8b"), "ollama:llama3:8b");
  EXPECT_EQ(Choose("", "mistral:latest"), "two:mistral:latest");
  EXPECT_EQ(Choose("ollama", "mistral:7b"), "ollama:mistral:7b");
  EXPECT_THAT(Choose("tow"), HasSubstr("Unknown provider `tow`; did you mean `two`?"));
}

TEST_F(CatalogTest, FlagsWinOverTheProjectAndTheProjectOverTheConfig) {
  Configure(std::string(kTwoProviders) + "default_provider: one\ndefault_model: x\n");
  EXPECT_EQ(Choose(), "one:x");
  EXPECT_EQ(Choose("two"), "two:b");
  dir.Write(".tau.yaml", "default_provider: two\ndefault_model: y\n");
  EXPECT_EQ(Choose(), "two:y");
  EXPECT_EQ(Choose("", "z"), "two:z");
  EXPECT_EQ(Choose("one"), "one:x");
}

TEST_F(CatalogTest, AProjectCanOnlyNameAProviderAndAModel) {
  Configure(kTwoProviders);
  dir.Write(".tau.yaml",
            "default_model: b\nproviders: {two: {base_url: 'http://elsewhere.test'}}\n"
            "host: {python: ./run}\n");
  EXPECT_EQ(Usual()->info().url, "http://two.test");
  EXPECT_THAT(Usual()->info().notices, ElementsAre(HasSubstr(".tau.yaml:2: `providers` is ignored"),
                                                   HasSubstr(".tau.yaml:3: `host` is ignored")));
}

TEST_F(CatalogTest, AProjectsChoiceThatCannotBeMetIsNotReplacedByAnother) {
  Configure(kTwoProviders);
  dir.Write(".tau.yaml", "default_provider: private\n");
  EXPECT_THAT(Choose(), HasSubstr("`private` in " + dir.path() + "/.tau.yaml"));
  dir.Write(".tau.yaml", "default_provider: [two\n");
  EXPECT_THAT(Choose(), HasSubstr(".tau.yaml:"));
  EXPECT_EQ(Choose("two"), "two:b");
  EXPECT_EQ(Choose("", "two:b"), "two:b");
}

TEST_F(CatalogTest, WhatIsMissingIsNamedWhenTheModelIsCalled) {
  environment.Set("OPENAI_API_KEY", "k");
  Configure("providers: {lab: {base_url: 'http://lab.test', api_key: $LAB_KEY, models: [m]}}");
  EXPECT_THAT(FailureOfACall(), HasSubstr("Set LAB_KEY"));
  environment.Set("LAB_KEY", "a\nb");
  EXPECT_THAT(FailureOfACall(), HasSubstr("line break"));
  Configure("providers: {lab: {base_url: 'http://lab.test', auth: {type: oauth_pkce}}}");
  EXPECT_THAT(FailureOfACall(), HasSubstr("OAuth"));
  EXPECT_THAT(Choose("openai"), StartsWith("openai:"));
  Configure("default_provider: ollama");
  EXPECT_THAT(FailureOfACall(), HasSubstr("--model"));
}

TEST_F(CatalogTest, WhatPluginsSeeOfAModelHoldsNoCredential) {
  environment.Set("ORG", "from-a-variable");
  Configure(R"(
providers:
  lab:
    base_url: https://user:password@lab.test/v1/?key=secret
    auth: {api_key: literal-key}
    headers: {X-Team: blue, Api-Key: a, Cookie: b, X-Org: $ORG, X-Also: literal-key, X-Id: Bearer c}
)");
  EXPECT_EQ(Usual()->info().url, "https://lab.test/v1");
  EXPECT_THAT(Usual()->info().public_headers, ElementsAre(Key("Content-Type"), Key("X-Team")));
}

TEST_F(CatalogTest, CachedTokensHaveTheirOwnPrices) {
  Configure("providers: {groq: {models: {m: {cost: {input: 2, output: 10, cache_read: 0.5}}}}}");
  api::Usage usage;
  usage.set_prompt_tokens(4'000'000);
  usage.set_cached_tokens(2'000'000);
  usage.set_cache_creation_tokens(1'000'000);
  usage.set_completion_tokens(500'000);
  EXPECT_DOUBLE_EQ(Usual()->Cost(usage), 2 + 1 + 2 + 5);
}

}  // namespace
}  // namespace tau
