package sample

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
)

// barChart draws a small PNG, as a user might paste from a dashboard. The lowest bar stands out.
func barChart(values []int) []byte {
	const (
		paper, grid, bar, lowestBar = 0, 1, 2, 3
		margin, slot, gap, tallest  = 14, 40, 6, 120
	)
	width := 2*margin + slot*len(values)
	baseline := margin + tallest
	chart := image.NewPaletted(image.Rect(0, 0, width, baseline+margin), color.Palette{
		paper: color.White, grid: color.Gray{Y: 0xdd},
		bar: color.RGBA{R: 0x5b, G: 0x7f, B: 0xd6, A: 0xff}, lowestBar: color.RGBA{R: 0xe8, G: 0x9a, B: 0x3c, A: 0xff},
	})
	paint := func(area image.Rectangle, colour uint8) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				chart.SetColorIndex(x, y, colour)
			}
		}
	}
	for y := margin; y <= baseline; y += tallest / 4 {
		paint(image.Rect(margin, y, width-margin, y+1), grid)
	}
	for i, value := range values {
		left := margin + i*slot
		colour := uint8(bar)
		if value == slices.Min(values) {
			colour = lowestBar
		}
		paint(image.Rect(left+gap, baseline-tallest*value/slices.Max(values), left+slot-gap, baseline), colour)
	}
	var encoded bytes.Buffer
	check(png.Encode(&encoded, chart))
	return encoded.Bytes()
}
