#include "textflag.h"

// V0 to V23 hold the tile, four registers a row. V24 to V27 hold a row of the panel.

#define ZERO_ROW(s0, s1, s2, s3) \
	VEOR s0.B16, s0.B16, s0.B16; \
	VEOR s1.B16, s1.B16, s1.B16; \
	VEOR s2.B16, s2.B16, s2.B16; \
	VEOR s3.B16, s3.B16, s3.B16

#define ADD_ROW(row, s0, s1, s2, s3) \
	VLD1R.P 4(row), [V28.S4]; \
	VFMLA   V24.S4, V28.S4, s0.S4; \
	VFMLA   V25.S4, V28.S4, s1.S4; \
	VFMLA   V26.S4, V28.S4, s2.S4; \
	VFMLA   V27.S4, V28.S4, s3.S4

#define STORE_ROW(s0, s1, s2, s3) \
	VST1 [s0.S4, s1.S4, s2.S4, s3.S4], (R0); \
	ADD  R1<<2, R0

// func tile(out []float32, outStride int, a []float32, aStride int, panel []float32)
TEXT ·tile(SB), NOSPLIT, $0-88
	MOVD out_base+0(FP), R0
	MOVD outStride+24(FP), R1
	MOVD a_base+32(FP), R5
	MOVD aStride+56(FP), R2
	MOVD panel_base+64(FP), R3
	MOVD panel_len+72(FP), R4
	ADD  R2<<2, R5, R6
	ADD  R2<<2, R6, R7
	ADD  R2<<2, R7, R8
	ADD  R2<<2, R8, R9
	ADD  R2<<2, R9, R10
	ZERO_ROW(V0, V1, V2, V3)
	ZERO_ROW(V4, V5, V6, V7)
	ZERO_ROW(V8, V9, V10, V11)
	ZERO_ROW(V12, V13, V14, V15)
	ZERO_ROW(V16, V17, V18, V19)
	ZERO_ROW(V20, V21, V22, V23)

next:
	VLD1.P 64(R3), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD_ROW(R5, V0, V1, V2, V3)
	ADD_ROW(R6, V4, V5, V6, V7)
	ADD_ROW(R7, V8, V9, V10, V11)
	ADD_ROW(R8, V12, V13, V14, V15)
	ADD_ROW(R9, V16, V17, V18, V19)
	ADD_ROW(R10, V20, V21, V22, V23)
	SUBS   $16, R4
	BNE    next

	STORE_ROW(V0, V1, V2, V3)
	STORE_ROW(V4, V5, V6, V7)
	STORE_ROW(V8, V9, V10, V11)
	STORE_ROW(V12, V13, V14, V15)
	STORE_ROW(V16, V17, V18, V19)
	STORE_ROW(V20, V21, V22, V23)
	RET
