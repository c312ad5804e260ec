package figures

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
)

// dataTypes is in the order that settles a tie for the most used.
var dataTypes = [...]domain.DataType{domain.Numeric, domain.Boolean, domain.Categorical}

// chooseSubject settles the type and the level. It gives the criterion only if that is of the chosen type.
func chooseSubject(query domain.AuditQuery, data *Data) (domain.Subject, *domain.Criterion, error) {
	if data.OfPairs {
		query.DataType = domain.Categorical
	}
	if query.DataType != "" && !slices.Contains(dataTypes[:], query.DataType) {
		return domain.Subject{}, nil, domain.Invalid("data_type", "must be numeric, boolean, categorical or preference")
	}
	used := map[domain.DataType]int{}
	deciding := map[domain.DataType]int{}
	for _, dataType := range dataTypes {
		sheet := data.sheet(dataType)
		if sheet.ratings.size > 0 {
			used[dataType] = sheet.ratings.size
		}
		if sheet.byPeople > 0 {
			deciding[dataType] = sheet.byPeople
		}
	}
	if len(deciding) == 0 { // machines have a say only then, or a busy judge could hide people's agreement
		deciding = used
	}
	criterion := data.Criterion
	subject := domain.Subject{
		Name:       query.Name,
		DataType:   cmp.Or(query.DataType, defaultType(criterion, deciding)),
		OtherTypes: append([]domain.DataType{}, data.LeftOut...),
		OfPairs:    data.OfPairs,
	}
	for _, dataType := range dataTypes {
		if used[dataType] > 0 && dataType != subject.DataType {
			subject.OtherTypes = append(subject.OtherTypes, dataType)
		}
	}
	if criterion != nil && criterion.DataType != subject.DataType {
		criterion = nil
	}
	subject.Level = cmp.Or(query.Level, defaultLevel(subject.DataType, criterion))
	return subject, criterion, checkLevel(subject, criterion)
}

// defaultType is empty if there is neither a score nor a criterion.
func defaultType(criterion *domain.Criterion, used map[domain.DataType]int) (mostUsed domain.DataType) {
	if criterion != nil && (used[criterion.DataType] > 0 || len(used) == 0) {
		return criterion.DataType
	}
	for _, dataType := range dataTypes {
		if used[dataType] > used[mostUsed] {
			mostUsed = dataType
		}
	}
	return mostUsed
}

func defaultLevel(dataType domain.DataType, criterion *domain.Criterion) domain.Level {
	switch {
	case criterion != nil && criterion.Ordered:
		return domain.Ordinal
	case dataType == domain.Numeric:
		return domain.Interval
	default:
		return domain.Nominal
	}
}

func checkLevel(subject domain.Subject, criterion *domain.Criterion) error {
	_, known := metrics[subject.Level]
	switch categories := subject.DataType == domain.Categorical; {
	case !known:
		return domain.Invalid("level", "must be nominal, ordinal or interval")
	case categories && criterion == nil && subject.Level != domain.Nominal:
		return domain.Invalid("level", "must be nominal for categories, or ordinal once a criterion lists them in order")
	case categories && subject.Level == domain.Interval:
		return domain.Invalid("level", "must be nominal or ordinal for categories: interval is for numbers")
	}
	return nil
}
