package operations_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"divergent/internal/testkit"
)

func TestASessionOfPhotosTakesLittleMemory(t *testing.T) {
	const turns = 50
	const limit = 150_000_000
	const hardCap = 512_000_000 // counts what is mapped, not only what is resident
	photo := make([]byte, 3<<20)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(photo))(t)
	photoPart := fmt.Sprintf(`{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,%s"}}`,
		base64.StdEncoding.EncodeToString(photo))

	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	for turn := range uint64(turns) {
		span := testkit.Chat(turn+1, "", fmt.Sprint("Answer ", turn))
		span.Start = time.Duration(turn) * time.Minute
		span.End = span.Start + time.Second
		span.Attributes["session.id"] = "photos"
		span.Attributes["gen_ai.input.messages"] = fmt.Sprintf(
			`[{"role":"user","content":[%s,{"type":"text","text":"Question %d"}]}]`, photoPart, turn)
		server.Send(t, server.LeadKey, span)
	}
	server.Stop()
	server.Restart() // so that the peak is that of reading
	server.CapMemory(hardCap)

	cookie := server.SignIn(t, server.LeadKey)
	images := regexp.MustCompile(`src="(/traces/[^"]+/media/[^"]+)"`)
	openPage := func(path string) {
		page := get(t, server.Site, path, "", "Cookie", cookie)
		shown := images.FindAllStringSubmatch(string(page.Body), -1)
		if page.Status != 200 || len(shown) != turns/2 || len(page.Body) > 1<<20 {
			t.Errorf("status %d, with %d photos in %d bytes", page.Status, len(shown), len(page.Body))
			return
		}
		if addresses := slices.CompactFunc(shown, slices.Equal); len(addresses) != 1 {
			t.Errorf("one photo has %d addresses", len(addresses))
		}
		if !slices.Equal(get(t, server.Site, shown[0][1], "", "Cookie", cookie).Body, photo) {
			t.Error("the photo came back changed")
		}
	}
	openSession := func(int) {
		for _, path := range []string{"/sessions?id=photos", "/sessions/turns?from=26&through=" + testkit.TraceID(turns)} {
			openPage(path)
		}
	}
	openSession(0)
	peak := server.PeakMemory()
	t.Logf("the peak was %d MB", peak/1e6)
	if peak > limit {
		t.Errorf("the server took %d MB", peak/1e6)
	}
	together(t, 2, openSession) // under the cap
}
