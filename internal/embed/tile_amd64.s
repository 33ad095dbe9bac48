#include "textflag.h"

// Y0 to Y11 hold the tile, two registers a row. Y12 and Y13 hold a row of the panel.

#define ADD_ROW(value, left, right) \
	VBROADCASTSS value, Y14; \
	VFMADD231PS  Y12, Y14, left; \
	VFMADD231PS  Y13, Y14, right

#define STORE_ROW(left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 32(DI); \
	ADDQ    R8, DI

// func tileAVX2(out []float32, outStride int, a []float32, aStride int, panel []float32)
TEXT ·tileAVX2(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), DI
	MOVQ outStride+24(FP), R8
	MOVQ a_base+32(FP), SI
	MOVQ aStride+56(FP), R9
	MOVQ panel_base+64(FP), BX
	MOVQ panel_len+72(FP), CX
	SHLQ $2, R8
	SHLQ $2, R9
	LEAQ (SI)(R9*2), DX
	ADDQ R9, DX         // the fourth row of a
	VZEROALL

next:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ADD_ROW((SI), Y0, Y1)
	ADD_ROW((SI)(R9*1), Y2, Y3)
	ADD_ROW((SI)(R9*2), Y4, Y5)
	ADD_ROW((DX), Y6, Y7)
	ADD_ROW((DX)(R9*1), Y8, Y9)
	ADD_ROW((DX)(R9*2), Y10, Y11)
	ADDQ    $4, SI
	ADDQ    $4, DX
	ADDQ    $64, BX
	SUBQ    $16, CX
	JNZ     next

	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	STORE_ROW(Y8, Y9)
	STORE_ROW(Y10, Y11)
	VZEROUPPER
	RET
