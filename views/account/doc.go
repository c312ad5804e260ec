// Package account holds the screens for getting in: signing in, joining, approving div login, and one's own account.
package account
