package filters

// Single lists the filters that take one text, for a form that lays them out by itself.
func Single() []Field { return filterFields }

// Repeated lists those that can be given several times.
func Repeated() []Field { return repeatedFields }
