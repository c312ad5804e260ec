// Package queues holds the screens for listing, making and running queues.
package queues
