//! The operations of a random program, as GLSL with holes.
//!
//! A hole is `$`, what goes there, and a length: a digit, `n` for the result's, or `k` for another
//! from 2 to 4.
//!
//! | Letter | What |
//! |---|---|
//! | `b`, `i`, `u`, `f` | a boolean, signed, unsigned or storable float value |
//! | `t` | a value of the result's kind |
//! | `B`, `I`, `U`, `F`, `T` | the name of that type |
//! | `p` | a variable of the result's kind, to write to |
//! | `x` | a float that need not be storable |
//! | `c`, `r`, `q` | a matrix whose columns, rows or both have that length; the other is `k` |
//! | `a` | a value of any type, the same in one operation |
//! | `[` | a bracket and an index below that length |

use std::ops::RangeInclusive;

use super::Kind;

/// The lengths that it can give, and its template.
pub type Operation = (RangeInclusive<usize>, &'static str);

const ANY: RangeInclusive<usize> = 1..=4;
const SCALAR: RangeInclusive<usize> = 1..=1;
const VECTOR: RangeInclusive<usize> = 2..=4;

/// The operations that give a storable value.
pub fn giving(kind: Kind) -> &'static [Operation] {
    match kind {
        Kind::Bool => BOOL,
        Kind::Int | Kind::Uint => INTEGER,
        Kind::Float => STORABLE_FLOAT,
    }
}

const BOOL: &[Operation] = &[
    (SCALAR, "$i1 < $i1"),
    (SCALAR, "$i1 >= $i1"),
    (SCALAR, "$u1 > $u1"),
    (SCALAR, "$u1 <= $u1"),
    (SCALAR, "$x1 < $x1"),
    (SCALAR, "$x1 >= $x1"),
    (SCALAR, "$x1 != $x1"),
    (SCALAR, "$a1 == $a1"),
    (SCALAR, "$b1 && $b1"),
    (SCALAR, "$b1 || $b1"),
    (SCALAR, "$b1 ^^ $b1"),
    (SCALAR, "!$b1"),
    (SCALAR, "any($bk)"),
    (SCALAR, "all($bk)"),
    (VECTOR, "lessThan($in, $in)"),
    (VECTOR, "greaterThanEqual($un, $un)"),
    (VECTOR, "lessThanEqual($xn, $xn)"),
    (VECTOR, "notEqual($bn, $bn)"),
    (VECTOR, "not($bn)"),
    (ANY, "mix($bn, $bn, $bn)"),
    (ANY, "$Bn($un & 1u)"),
    (ANY, "$Bn(floor($fn / 16.0))"),
];

const INTEGER: &[Operation] = &[
    (ANY, "$tn + $tn"),
    (ANY, "$t1 - $tn"),
    (ANY, "$tn - $tn"),
    (ANY, "$tn * $tn"),
    (ANY, "$tn * $t1"),
    (ANY, "$tn / (($tn & $T1(63)) + $T1(1))"),
    (ANY, "$Tn($in / (-2 - ($i1 & 63)))"),
    (ANY, "$Tn($un % ($un | 1u))"),
    (ANY, "$Tn(($in & 0x7fffffff) % (($in & 1023) + 1))"),
    (ANY, "$tn & $tn"),
    (ANY, "$tn | $t1"),
    (ANY, "$tn ^ $tn"),
    (ANY, "~$tn"),
    (ANY, "-$tn"),
    (ANY, "$tn << ($in & 31)"),
    (ANY, "$tn << ($u1 & 31u)"),
    (ANY, "$tn >> ($i1 & 31)"),
    (ANY, "$tn >> ($un & 31u)"),
    (ANY, "min($tn, $tn)"),
    (ANY, "max($tn, $t1)"),
    (ANY, "clamp($tn, $T1(3), $T1(100000))"),
    (ANY, "mix($tn, $tn, $bn)"),
    (ANY, "$Tn(abs($in))"),
    (ANY, "$Tn(sign($in))"),
    (ANY, "$Tn(bitCount($tn))"),
    (ANY, "$Tn(findLSB($tn))"),
    (ANY, "$Tn(findMSB($tn))"),
    (ANY, "bitfieldReverse($tn)"),
    (ANY, "bitfieldExtract($tn, $i1 & 15, ($i1 & 15) + 1)"),
    (ANY, "bitfieldInsert($tn, $tn, $i1 & 15, $i1 & 15)"),
    (ANY, "$Tn($in)"),
    (ANY, "$Tn($un)"),
    (ANY, "$Tn($bn)"),
    (ANY, "$Tn($In($xn))"),
    (ANY, "$Tn($Un(abs($xn)))"),
    (ANY, "$Tn(floatBitsToUint($fn + 32.0))"),
    (ANY, "$pn++"),
    (ANY, "--$pn"),
    (ANY, "$pn += $tn"),
    (SCALAR, "$tk$[k]"),
    (2..=2, "$t3.zx"),
    (3..=3, "$T3($t2, $t1)"),
    (4..=4, "$t2.yxxy"),
];

const STORABLE_FLOAT: &[Operation] = &[
    (ANY, "min($fn, $f1)"),
    (ANY, "max($fn, $fn)"),
    (ANY, "mix($fn, $fn, $bn)"),
    (ANY, "$Fn($in >> 27)"),
    (ANY, "$Fn($un >> 28)"),
    (ANY, "$Fn($bn)"),
    (ANY, "step($x1, $xn)"),
    (ANY, "clamp($fn, -3.25, 7.5)"),
    (VECTOR, "$cn$[k]"),
];

pub const UNSTORED_FLOAT: &[Operation] = &[
    (ANY, "$xn + $xn"),
    (ANY, "$xn - $x1"),
    (ANY, "$x1 - $xn"),
    (ANY, "-$xn"),
    (ANY, "$fn * $fn"),
    (ANY, "$f1 * $fn"),
    (ANY, "$fn / 4.0"),
    (ANY, "fma($fn, $fn, $xn)"),
    (ANY, "mix($fn, $fn, 0.25)"),
    (ANY, "mod($xn, 4.0)"),
    (ANY, "mod($xn, $Fn(-2.0))"),
    (ANY, "abs($xn)"),
    (ANY, "sign($xn)"),
    (ANY, "floor($xn)"),
    (ANY, "ceil($xn)"),
    (ANY, "trunc($xn)"),
    (ANY, "roundEven($xn)"),
    (ANY, "fract($xn)"),
    (ANY, "ldexp($fn, $in & 3)"),
    (ANY, "faceforward($fn, $fn, $fn)"),
    (SCALAR, "dot($fk, $fk)"),
    (SCALAR, "determinant($q2)"),
    (3..=3, "cross($f3, $f3)"),
    (VECTOR, "$cn * $fk"),
    (VECTOR, "$fk * $rn"),
    (VECTOR, "($cn * $rn)$[n]"),
    (VECTOR, "($cn + $cn)$[k]"),
    (VECTOR, "($f1 - $cn)$[k]"),
    (VECTOR, "(-$cn * $f1)$[k]"),
    (VECTOR, "($cn / 2.0)$[k]"),
    (VECTOR, "matrixCompMult($cn, $cn)$[k]"),
    (VECTOR, "outerProduct($fn, $fk)$[k]"),
];
