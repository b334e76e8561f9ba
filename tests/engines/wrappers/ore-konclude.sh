#!/bin/sh
# Konclude as an ORE reasoner: [TIMEOUT_MS MEMORY_BYTES] OPERATION ONTOLOGY OUTPUT [CLASS]
seconds=600
case $1 in [0-9]*) seconds=$(($1 / 1000)); shift 2 ;; esac
operation=$1 ontology=$2 output=$3
case $operation in
    realisation) set -- realization ;;
    sat | satisfiability) class=$4; set -- satisfiability -x "$class" ;;
    *) set -- "$operation" ;;
esac

echo "Started $operation on $ontology"
timeout "$seconds" Konclude "$@" -w 2 -v -i "$ontology" -o "$output" > "$output.log"
if [ $? = 124 ]; then echo timeout > "${output}_err"; exit; fi
grep 'All parsers failed' "$output.log" > "${output}_err" && exit 1
if [ -n "$class" ] && [ -f "$output" ]; then
    verdict=$(cat "$output")
    echo "$class,$verdict" > "$output"
fi
sed -n 's/.*Total processing time: \([0-9]*\) ms.*/Operation time: \1/p' "$output.log"
echo "Completed $operation on $ontology"
