// Package audit owns what agents load from a folder, and what is wrong with it.
package audit
