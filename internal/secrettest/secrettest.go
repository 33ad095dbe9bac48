// Package secrettest makes up credentials for tests. They are built at run
// time, so that the repository passes its own scan.
package secrettest

// Token returns a made-up GitHub token.
func Token() string { return "ghp" + "_" + "Zq8Lm2Xv7Rt4Kb9Wn3" + "Yc6Hd1Pf5Gs0Ja8UeT" }
