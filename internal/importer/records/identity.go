package records

import "errors"

var errContraryLabels = errors.New("an earlier record is the same but for its labels; " +
	"if they are another author's, name the field that says whose they are")

// identity tells apart records that have the same content.
type identity struct {
	number int  // of the copy, from 0
	isNew  bool // no earlier record was this one
}

// identify takes repeats with an id as one record, and numbers those without.
// Rows that differ in whose label they hold, or in its name, are one record either way.
func (c *converter) identify(r record, content digest, hasID bool) (same identity, _ error) {
	voices := c.voices(r)
	key := content.with(voices...).short()
	earlier, isRepeat := c.seen[key]
	if hasID {
		verdicts := uint32(digest{}.with(c.verdicts(r)...).short())
		if isRepeat && earlier != verdicts {
			return same, errContraryLabels
		}
		c.seen[key] = verdicts
		same.isNew = !isRepeat
	} else {
		c.seen[key] = earlier + 1
		same = identity{number: int(earlier), isNew: true}
	}
	if len(voices) > 0 {
		copies := c.seen[content.short()] // made so far, by any voice
		same.isNew = same.number >= int(copies)
		c.seen[content.short()] = max(copies, uint32(same.number)+1)
	}
	return same, nil
}
