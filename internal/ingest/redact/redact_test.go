package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/redact"
	"divergent/internal/testkit/captures"
)

// filler stands for a secret's random part. Secrets are put together at run time, so that no scanner finds one here.
func filler(length int) string { return strings.Repeat("a1B2c3D4e5", length/10+1)[:length] }

func tokens() map[string]string {
	segment := base64.RawURLEncoding.EncodeToString
	return map[string]string{
		"own key":         domain.KeyPrefix + strings.Repeat("ab2", 9)[:26],
		"OpenAI":          "sk-" + filler(48),
		"OpenAI project":  "sk-" + "proj-" + filler(30) + "_-" + filler(60),
		"Anthropic":       "sk-" + "ant-api03-" + filler(93) + "AA",
		"Langfuse":        "sk-" + "lf-1b2c3d4e-1234-4abc-9def-0123456789ab",
		"AWS":             "AK" + "IA" + strings.ToUpper(filler(16)),
		"AWS session":     "AS" + "IA" + strings.ToUpper(filler(16)),
		"Google":          "AI" + "za" + filler(35),
		"Google OAuth":    "ya" + "29." + filler(80),
		"GitHub":          "gh" + "p_" + filler(36),
		"GitHub PAT":      "github" + "_pat_" + filler(22) + "_" + filler(59),
		"GitLab":          "gl" + "pat-" + filler(20),
		"npm":             "np" + "m_" + filler(36),
		"Slack":           "xo" + "xb-1234567890-1234567890123-" + filler(24),
		"Stripe":          "sk" + "_live_" + filler(24),
		"Hugging Face":    "hf" + "_" + filler(34),
		"Groq":            "gs" + "k_" + filler(52),
		"LangSmith":       "lsv2" + "_pt_" + filler(32) + "_" + filler(10),
		"xAI":             "xa" + "i-" + filler(80),
		"SendGrid":        "S" + "G." + filler(22) + "." + filler(43),
		"Vault":           "hv" + "s." + filler(90),
		"Doppler":         "dp" + ".st.prd." + filler(43),
		"Azure":           "abc8" + "Q~" + filler(34),
		"Bedrock":         "AB" + "SKQmVk" + filler(110) + "=",
		"Alibaba":         "LT" + "AI" + filler(20),
		"GitLab routable": "gl" + "pat-" + filler(30) + ".01" + filler(7),
		"Grafana":         "gl" + "sa_" + filler(32) + "_" + filler(8),
		"Sentry":          "sntry" + "u_" + filler(64),
		"Postman":         "PM" + "AK-" + filler(24) + "-" + filler(34),
		"OpenShift":       "sha256" + "~" + filler(43),
		"age":             "AGE-SECRET" + "-KEY-1" + strings.ToUpper(filler(58)),
		"JWT":             segment([]byte(`{"alg":"HS256"}`)) + "." + segment([]byte(`{"sub":"7"}`)) + "." + filler(43),
	}
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}

func check(t *testing.T, text, want string) {
	t.Helper()
	got, count := redact.Text(text)
	wantCount := strings.Count(want, redact.Mark) - strings.Count(text, redact.Mark)
	if got != want || count != wantCount {
		t.Errorf("Text(%.300q)\n got %.300q, %d\nwant %.300q, %d", text, got, count, want, wantCount)
	}
	if again, count := redact.Text(got); again != got || count != 0 {
		t.Errorf("a second pass made %q of %q", again, got)
	}
}

func TestTokensAreRedactedWhereverTheyStand(t *testing.T) {
	for name, token := range tokens() {
		t.Run(name, func(t *testing.T) {
			for _, setting := range []string{
				"§", "use § now", "(§)", "KEY=§\n", "鍵は§です", `{"note":"a\n§\tb"}`, `"\\n§"`, `"\u003c§\u003e"`,
				"q=a%20§&b", "§ and §",
				"Authorization: Bearer §", `{"api_key":"§"}`,
			} {
				check(t, strings.ReplaceAll(setting, "§", token), strings.ReplaceAll(setting, "§", redact.Mark))
			}
		})
	}
}

// secretsInContext have the secret between « and ».
func secretsInContext() []string {
	header := "-----BEGIN RSA " + "PRIVATE KEY-----"
	footer := "-----END RSA " + "PRIVATE KEY-----"
	lines := "\n" + filler(64) + "\n" + filler(64) + "\n"
	return []string{
		"curl -H 'Authorization: Bearer «" + filler(24) + "»'",
		"authorization: bearer «abc123»",
		"send Bearer «" + filler(20) + "». Then wait.",
		"try Basic «" + base64.StdEncoding.EncodeToString([]byte("ada:open sesame")) + "» first",
		"Cookie: «sid=abc; theme=dark»\nAccept: */*",
		"postgres://ada:«opensesame»@db:5432/app",
		"redis://:«p@ss»@cache",
		"smtp://ada@example.com:«opensesame»@mail.example.com",
		"https://example.com/v1?api_key=«" + filler(16) + "»&page=2",
		"AWS_SECRET_ACCESS_KEY=«" + filler(20) + "/+" + filler(18) + "»",
		`client = Client(api_key="«` + filler(20) + `»")`,
		"x-api-key: «" + filler(32) + "»",
		`{"authorization":"Token «` + filler(12) + `»","n":1}`,
		`{"Authorization": ["Bearer «abc123»"]}`,
		`{"clientSecret" : "«a1\"b2\"c3d4\\»", "n": 1}`,
		"DB_PASSWORD='«a1b2c3&d4e5f6g7h8»'",
		"DB_PASSWORD=«Xk9:mP2&vL5nQ8»\nDB_USER=ada",
		"DB_PASSWORD=«Xk9&mp=2»",
		`DB_PASSWORD=«Xk9\u0026vL5nQ8»`,
		"DB_PASSWORD=«opensesame» ./run",
		`password: str = "«S3cretValue1»"`,
		`api_key = b"«9f8e7d6c5b4a3928»"`,
		"DB_PASSWORD_PROD=«S3cretValue1»",
		`{"password":"«My S3cret pass!»"}`,
		"password: «S3cret»",
		"SMTP_PASS=«Zürich#2024»",
		"password=«P@ss(w0rd)1»",
		"password=«hunter22»&user=ada",
		"(password: «Summer2024!»), and then",
		"**Password:** «S3cretValue1»",
		"**Password**: `«S3cretValue1»`",
		`password := "«S3cretValue1»"`,
		`'password' => '«S3cretValue1»',`,
		`os.environ["DB_PASSWORD"] = "«S3cretValue1»"`,
		"Server=db;Uid=sa;Pwd=«S3cretValue1»;",
		"Server=db;Password=«S3cret&Value1»;User Id=sa",
		"SLACK_TOKEN=«9f8e7d6c5b4a39281706f5e4d3c2b1a0»",
		"STRIPE_KEY=«" + filler(24) + "»",
		"API key: «9f8e7d6c5b4a39281706f5e4d3c2b1a0».",
		`{"name":"DB_PASSWORD","value":"«S3cretValue1»"}`,
		"- name: DB_PASSWORD\n  value: «S3cretValue1»\n",
		`<add key="Password" value="«S3cretValue1»" />`,
		"<password>«S3cretValue1»</password>",
		"curl -u admin:«S3cretValue1» https://example.test",
		`curl --user "admin:«open sesame»" https://example.test`,
		"mysql --password «S3cretValue1» shop",
		`{"password":"«correct horse battery staple»"}`,
		`{"password":"«` + filler(3000) + `»"}`,
		"https://hooks.slack" + ".com/«services/T0123ABCD/B0123ABCD/" + filler(24) + "» is ours",
		`https:\/\/hooks.slack` + `.com\/«services\/T0123ABCD\/B0123ABCD\/` + filler(24) + "»",
		"https://discord" + ".com/«api/webhooks/123456789012345678/" + filler(68) + "»",
		"https://b.s3.example.com/a.png?X-Amz-Expires=60&X-Amz-Signature=«" + filler(64) + "»&x-id=GetObject",
		"https://a.blob.example.net/c?sv=2024-11-04&sig=«" + filler(20) + "%2B" + filler(20) + "%3D»",
		`https://cdn.example.com/a?Expires=1\u0026Signature=«` + filler(40) + `~_»\u0026Key-Pair-Id=K2`,
		`{"headers":{"set-cookie":"«sid=1; Path=/»"}}`,
		`{"token":"«` + filler(32) + `»"}`,
		`{'password': '«open sesame»', 'user': 'ada'}`,
		`{"password":"«cut-0ff-by-a-length-limi»`,
		"key:\n«" + header + lines + "AbC=\n" + footer + "»\nthanks",
		"«" + header + lines + "AbC=» is all I have",
		"«" + header + lines + filler(30) + "»\n\nWhy does this fail to load?",
		"«" + header + lines + "Ab»",
		"«" + header + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC," + filler(32) + "\n" + lines + filler(64) +
			"»",
		"«-----BEGIN PGP " + "PRIVATE KEY BLOCK-----" + lines + "-----END PGP " + "PRIVATE KEY BLOCK-----»",
	}
}

func unmark(marked string) (text, want string) {
	before, rest, _ := strings.Cut(marked, "«")
	secret, after, _ := strings.Cut(rest, "»")
	return before + secret + after, before + redact.Mark + after
}

func TestSecretsAreKnownByTheirContext(t *testing.T) {
	for _, marked := range secretsInContext() {
		for range 3 { // as it is, in a JSON string, and in JSON in a JSON string
			text, want := unmark(marked)
			check(t, text, want)
			marked = quote(marked)
		}
	}
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	random := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for _, text := range []string{
		"task-management-system-overview-2024", "risk-assessment-" + filler(30),
		"sk-learn-pipeline-tutorial-for-beginners-2024",
		"4bf92f3577b34da6a3ce929d0e0e4736", "123e4567-e89b-12d3-a456-426614174000", "call_" + filler(24), "chatcmpl-" +
			filler(29),
		"div_container_with_a_very_long_name", "hf_hub_download_with_a_rather_long_suffix",
		"ASIAPACIFICREGIONALOFFICES",
		`{"max_tokens":300,"input_tokens":"12","session.id":"` + filler(32) + `","next_page_token":"` + filler(32) +
			`"}`,
		`{"token":"Hello","logprob":-0.1}`, `{"cookie":"chocolate chip"}`, `{"prior_authorization":"required"}`,
		`{"properties":{"password":{"type":"string"},"api_key":{"description":"The key"}},"required":["password"]}`,
		`{"password":"string","api_key":"<your key>","secret":"","authorization":null}`,
		`{"prompt":"Enter your password:","next":"step2of3"}`,
		"Forgot your password: click here. The secret: patience.", `api_key=os.environ["KEY2"]`,
		"password = sha256sum(input)",
		"Bearer authentication is simple", "Authorization: Bearer YOUR_API_KEY",
		"Basic information about Basic Training",
		"https://example.com:8080/a@b", "http://localhost:3000?email=ada@example.com", "ssh://git@example.com/repo",
		"postgres://ada:${PASSWORD}@db",
		"A key file starts with -----BEGIN " + "PRIVATE KEY----- and then has many lines.",
		"-----BEGIN CERTIFICATE-----\n" + filler(64) + "\n-----END CERTIFICATE-----",
		"data:image/png;base64," + base64.StdEncoding.EncodeToString(random), base64.URLEncoding.EncodeToString(random),
		base64.StdEncoding.EncodeToString([]byte(`{"page":2,"order":"newest first"}`)),
		`{"secret": "The butler did it", "suspect": "the colonel"}`,
		`{"name":"a character","secret":"She is the lost heir to the throne"}`,
		`{"forgotPassword":"Forgot your password?","resetPassword":"Reset password"}`,
		`{"errors": {"password": "must be at least 8 characters"}}`,
		`{"authorization": "approved", "amount": 120}`,
		`{"contains_api_key":"no"}`,
		`existingSecret: postgres-creds-v1`,
		`password = user1.password`,
		`def sign(private_key: Ed25519PrivateKey, msg: bytes):`,
		`const secretKey: Uint8Array = load();`,
		`Password: 8-character minimum`,
		`<input type={show ? "password" : "text"} />`,
		`{"api_key": "$OPENAI_API_KEY"}`,
		`{"token":"0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"}`,
		`{"authorization":"Token of thanks"}`,
		`{"password":"Passwort","confirmPassword":"Too short"}`,
		`{"password":"required"}`,
		`password = password2`,
		`privateKey *ecdsa.PrivateKey = keys[0]`,
		`secret = base64.b64decode(blob)`,
		`token: Option<Sha256Digest>`,
		`PWD=/home/user1/app2`,
		`private_key: ./certs/server2.pem`,
		`POSTGRES_PASSWORD=postgres`,
		`postgres://user:password@localhost/db`,
		`OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`,
		`API_KEY=your_api_key_here`,
		`password: {{ .Values.db1.password }}`,
		`docker run -u 1000:1000 app`,
		`curl -u user:password https://example.test`,
		`use --password instead`,
		`{"password":12345678}`,
		`["password=",12345678,"a"]`,
		`https://hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX`,
		`{"type":"thinking","signature":"` + filler(80) + `"}`,
		"-----BEGIN " + "PRIVATE KEY-----\n...\n-----END " + "PRIVATE KEY-----",
		`{"ClientToken":"5289a345-0358-4e62-93d5-47ef3061d65e"}`,
		"arn:aws:secretsmanager:us-west-2:123456789012:secret:Shop2-a1b2c3",
		"auth = _sqlite3AuthCheck(tls, parse); privateKey = new([32]byte)",
		"{\n \"prompt\": \"Enter password:\"\n}\n",
		`{"showPassword":"toggle-visibility"}`,
		`{"authorization":"A12345"}`,
		"Authorization: AUTH-2024-00123",
		"private_key = key_2048",
		`{"dependentRequired":{"password":["confirmation"]}}`,
	} {
		check(t, text, text)
		check(t, quote(text), quote(text))
		allocations := testing.AllocsPerRun(1, func() { redact.Text(text) })
		if allocations > 0 {
			t.Errorf("%.50q took %v allocations", text, allocations)
		}
	}
}

func TestAnEscapeIsNotSplit(t *testing.T) {
	text := `"\np` + "m_" + filler(36) + `"`
	check(t, text, text)
}

func TestAnAttributeGoesByItsKeyAndItsValue(t *testing.T) {
	for _, c := range []struct {
		keys, value string
		isSecret    bool
	}{
		{`http.request.header.authorization http.request.header.proxy_authorization ai.request.headers.x-api-key
			http.request.header.x-vault-token http.response.header.set-cookie`, "any words", true},
		{"password db.password userPassword PGPASSWORD langsmith.metadata.OPENAI_API_KEY", "opensesame", true},
		{"apiKey client_secret aws.secret_access_key auth.token token", filler(32), true},
		{"authorization", "Bearer " + filler(8), true},
		{"cookie", "sid=1", true},
		{`y session.id user.id gen_ai.request.max_tokens llm.token_count.prompt api_key_id password_policy
			prior_authorization http.request.header.idempotency-key cache.key secretary next_page_token
			http.response.header.x-ratelimit-remaining-tokens`, filler(32), false},
		{"secret password story.secret fortune_cookie token", "The butler did it", false},
		{"authorization payment.authorization", "approved", false},
		{"api_key db.password", "$DB_PASSWORD", false},
	} {
		for key := range strings.FieldsSeq(c.keys) {
			if got := redact.OfAttribute(key).Covers(c.value); got != c.isSecret {
				t.Errorf("%q under %s: secret is %v", c.value, key, got)
			}
		}
	}
}

func TestNoCaptureIsRedacted(t *testing.T) {
	for _, capture := range captures.All(t) {
		for _, request := range capture.Requests {
			var err error
			body := request.Body
			if request.ContentType == "application/json" {
				body, err = otlp.TracesFromJSON(body)
				if err != nil {
					t.Fatal(err)
				}
			}
			err = otlp.Each(body, func(origin *otlp.Origin, span []byte) {
				_, inSpan, _ := otlp.CleanSpan(span)
				if _, inOrigin, _ := origin.Clean(); inSpan+inOrigin > 0 {
					t.Errorf("%s: something was redacted", capture.Name)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

// Quadratic work on these would outlast the test run.
func TestRepetitiveTextIsFinished(t *testing.T) {
	for _, unit := range []string{
		"-", "sk-", "_sk-a", "sk-ant-", "eyJ", "eyJa.", "ya29.", "ya29.a ", "AKIA", `\`, " ", "@", "://a@", "a@",
		"://a:b@c@", "Bearer ", "Basic ",
		"password=", "cookie=", "cookie=a=", "cookie: a=b; ", `"token":"`, `"token":"\"`, `'token':'\'`,
		`\"token\":\"\\\"`, `"cookie":"\"cookie\":`,
		"-----BEGIN ", "-----BEGIN " + "PRIVATE KEY-----", "-----BEGIN " + "PRIVATE KEY----- a\\", "/AKIA",
		"+bedrock-api-key-",
		" curl -u a:", " --password ", "<pwd>", "discord.com/", "abc8Q~", "value:", "&sig=", "SG.",
	} {
		for _, lead := range []string{`"token":"`, "://"} {
			text := lead + strings.Repeat(unit, (1<<20)/len(unit))
			if got, count := redact.Text(text); (count == 0) != (got == text) {
				t.Errorf("counted %d in %q repeated", count, unit)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, token := range tokens() {
		f.Add(`{"a":"\n` + token + `"}`)
	}
	for _, marked := range secretsInContext() {
		text, _ := unmark(marked)
		f.Add(text)
		f.Add("[" + quote(text) + `,"b"]`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		redact.OfAttribute(text).Covers(text)
		for _, text := range []string{text, quote(text)} {
			got, count := redact.Text(text)
			if (count == 0) != (got == text) {
				t.Errorf("counted %d in making %q of %q", count, got, text)
			}
			if json.Valid([]byte(text)) && !json.Valid([]byte(got)) {
				t.Errorf("made invalid JSON %q of %q", got, text)
			}
			if again, count := redact.Text(got); count > 0 {
				t.Errorf("a second pass made %q of %q", again, got)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	random := make([]byte, 48<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	prose := "The ferry leaves from pier three at twenty to eight, and I would get there early: the queue is long in summer. " +
		"Bring a coat, since the open deck is cold even on a bright morning and the cabin fills quickly. "
	message := `{"role":"assistant","tool_calls":[{"id":"call_7","type":"function","function":{"name":"get_weather",` +
		`"arguments":"{\"city\":\"Lisbon\"}"}}]},{"role":"user","content":"` + prose + `"},`
	for name, text := range map[string]string{
		"prose": strings.Repeat(prose, 20), "JSON": strings.Repeat(message, 10),
		"base64": base64.StdEncoding.EncodeToString(random), "key": "gen_ai.usage.input_tokens",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				redact.Text(text)
			}
		})
	}
}
