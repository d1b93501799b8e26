#include "config_folder.h"

namespace tau {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ProvidersTest : public ConfigFolderTest {
 protected:
  ProviderConfig Provider(const std::string& name, const std::string& settings) const {
    const Config config = Load("providers: {" + name + ": {" + settings + "}}");
    EXPECT_THAT(config.warnings, IsEmpty());
    return config.models.providers.at(0);
  }
};

TEST_F(ProvidersTest, ListsAndMapsInEitherSpellingLoadTheSame) {
  for (const char* yaml : {
           R"(
providers:
  - name: lab
    base_url: https://lab.test/v1
    auth: {type: api_key, api_key_env: LAB_KEY}
    models:
      - id: big
        context_window: 128000
        max_tokens: 4096
        reasoning_effort: high
        cost: {input: 1.5, cache_read: 0.25}
        compat: {max_tokens_field: limit, extra_body: {topK: 4}, supports_tool_choice: false}
)",
           R"(
providers:
  lab:
    baseUrl: https://lab.test/v1
    apiKey: ${LAB_KEY}
    models:
      big:
        name: Big one
        contextWindow: "128000"
        maxTokens: 4_096
        reasoningEffort: deep
        reasoningEffortMap: {deep: high, shallow: low}
        cost: {input: "1.5", cacheRead: .25}
        maxTokensField: limit
        extraBody: {topK: 4}
)"}) {
    const Config config = Load(yaml);
    EXPECT_THAT(config.warnings, IsEmpty());
    const ProviderConfig& lab = config.models.providers.at(0);
    EXPECT_EQ(lab.name, "lab");
    EXPECT_EQ(lab.base_url, "https://lab.test/v1");
    EXPECT_EQ(lab.api_key_env, "LAB_KEY");
    const ModelConfig big = lab.Model("big");
    EXPECT_EQ(big.context_window, 128000);
    EXPECT_EQ(big.max_tokens, 4096);
    EXPECT_EQ(big.reasoning_effort, "high");
    EXPECT_EQ(big.cost.input + big.cost.cache_read, 1.75);
    EXPECT_EQ(big.compat.max_tokens_field, "limit");
    EXPECT_EQ(big.compat.extra_body, R"({"topK":4})");
  }
}

TEST_F(ProvidersTest, AModelInheritsItsProvidersCompat) {
  const ProviderConfig lab = Provider("lab", R"(base_url: "http://x.test",
      compat: {extra_body: {a: 1}, supports_stream_options: no}, models: {m: {extra_body: {b: 2}}})");
  EXPECT_EQ(lab.Model("m").compat.extra_body, R"({"a":1,"b":2})");
  EXPECT_FALSE(lab.Model("m").compat.supports_stream_options);
  EXPECT_EQ(lab.Model("unlisted").compat.extra_body, R"({"a":1})");
}

TEST_F(ProvidersTest, AVendorIsKnownByItsNameTypeOrAddress) {
  for (const ProviderConfig& provider :
       {Provider("Mistral", ""), Provider("work", "type: mistral"),
        Provider("work", "type: openai, base_url: 'https://api.mistral.ai/v1'")}) {
    EXPECT_EQ(provider.base_url, "https://api.mistral.ai/v1");
    EXPECT_EQ(provider.api_key_env, "MISTRAL_API_KEY");
    EXPECT_TRUE(provider.compat.requires_short_call_ids);
  }
  EXPECT_EQ(
      Provider("deepseek", "type: anthropic, base_url: 'https://api.deepseek.com/anthropic'").api,
      ProviderApi::kAnthropic);
}

TEST_F(ProvidersTest, AVendorsKeyDoesNotFollowItsTypeToAnotherAddress) {
  for (const char* address : {"https://other.test/v1", "https://api.openai.com.other.test/v1",
                              "http://api.openai.com/v1"}) {
    EXPECT_EQ(Provider("work", std::string("type: openai, base_url: ") + address).api_key_env, "");
  }
}

TEST_F(ProvidersTest, MistakesNameTheirLineAndNeverTheKey) {
  EXPECT_THAT(ErrorOf("providers:\n  lab:\n    type: mine\n"), AtLine(3, "providers.lab.base_url"));
  EXPECT_THAT(ErrorOf("providers:\n  lab:\n    base_url: localhost:80\n"), AtLine(3, "http://"));
  EXPECT_THAT(ErrorOf("providers:\n  - type: groq\n"), AtLine(2, "name is missing"));
  EXPECT_THAT(ErrorOf("providers:\n  - name: groq\n  - name: groq\n"), AtLine(3, "twice"));
  EXPECT_THAT(ErrorOf("providers:\n  groq:\n    headers: {A: \"b\\r\\nC: d\"}\n"),
              AtLine(3, "header"));
  EXPECT_THAT(ErrorOf("providers:\n  groq:\n    api_key_env: gsk-secret\n"),
              AllOf(AtLine(3, "must name a variable"), Not(HasSubstr("gsk-secret"))));
}

TEST_F(ProvidersTest, SavedKeysAndDisabledNamesComeFromAuthYaml) {
  dir.Write("auth.yaml", "api_keys:\r\n  groq: saved\r\ndisabled: [openai]\r\noauth: {x: {}}\r\n");
  const Config config = Load("");
  EXPECT_EQ(config.models.Find("groq")->saved_key, "saved");
  EXPECT_TRUE(config.models.Find("openai")->disabled);
  EXPECT_FALSE(config.models.Find("groq")->disabled);

  dir.Write("auth.yaml", "api_keys:\n  a: b\n   c: d\n");
  EXPECT_THAT(ErrorOf(""), HasSubstr("auth.yaml:3: "));
}

}  // namespace
}  // namespace tau
