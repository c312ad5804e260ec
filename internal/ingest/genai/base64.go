package genai

import (
	"encoding/base64"
	"image"
	_ "image/gif" // these let image.DecodeConfig read each format
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"strings"
)

// sniffedType tells a file's type by its first bytes. OpenAI, for one, states none for a spoken answer.
func sniffedType(encoded string) string {
	const sample = 1024
	start := decodeBase64(encoded[:min(len(encoded), sample)])
	if strings.HasPrefix(asString(start), "\xff\xfb") || strings.HasPrefix(asString(start), "\xff\xf3") {
		return "audio/mpeg" // with no ID3 tag, which is all that the standard library knows it by
	}
	return http.DetectContentType(start)
}

// imageSize reads only an image's header. It is 0 by 0 for any other file.
func imageSize(encoded string) (width, height int) {
	header, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return 0, 0
	}
	return header.Width, header.Height
}

// base64Digits marks the characters of both alphabets.
var base64Digits = func() (digits [256]bool) {
	for _, digit := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_" {
		digits[digit] = true
	}
	return digits
}()

// decodedSize is 0 for text that isn't base64.
func decodedSize(encoded string) int {
	digits := 0
	for _, c := range asBytes(strings.TrimRight(encoded, "=\r\n")) {
		if base64Digits[c] {
			digits++
		} else if c != '\r' && c != '\n' {
			return 0
		}
	}
	return base64.RawStdEncoding.DecodedLen(digits)
}

// decodeBase64 reads either alphabet, padded or not. Of data that was cut short, it returns what there is.
func decodeBase64(encoded string) []byte {
	encoded = strings.TrimRight(encoded, "=\r\n")
	if strings.ContainsAny(encoded, "-_") {
		encoded = strings.NewReplacer("-", "+", "_", "/").Replace(encoded)
	}
	data, _ := base64.RawStdEncoding.AppendDecode(nil, asBytes(encoded))
	return data
}

func isDataURL(source string) bool {
	return strings.HasPrefix(source, "data:") && strings.Contains(source[:min(len(source), 128)], ";base64,")
}

// isBase64 judges by the start: no word, path or hash runs so long in mixed case.
func isBase64(source string) bool {
	const sample = 88
	if len(source) < sample {
		return false
	}
	upper, lower := 0, 0
	for _, c := range []byte(source[:sample]) {
		switch {
		case 'A' <= c && c <= 'Z':
			upper++
		case 'a' <= c && c <= 'z':
			lower++
		case !base64Digits[c] && c != '=':
			return false
		}
	}
	return upper >= sample/6 && lower > 0
}
