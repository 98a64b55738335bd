"""What the field calls its columns and rows. All names here are in the form that `key` gives."""

import re

_SEPARATORS = re.compile(r"[\s_.\-#]+")


def key(name: str) -> str:
    """Reduce a column's name to what identifies it."""
    return _SEPARATORS.sub("", name.casefold())


def _keys(names: str) -> tuple[str, ...]:
    return tuple(names.split())


LABELS = _keys(
    "label labels class classes group condition outcome diagnosis phenotype status target y"
    " response"
)
SAMPLE_IDS = _keys("sample samples sampleid samplename id name patientid")
FEATURE_IDS = _keys("feature featureid geneid id idref probe probeid probesetid otuid")
FEATURE_NAMES = _keys(
    "genename genenames genesymbol symbol hgncsymbol externalgenename genes gene pggenes"
    " compoundname metabolitename metabolite label name description taxonomy consensuslineage"
    " fastaheaders"
)
# Columns about features, some of which hold numbers.
ANNOTATIONS = frozenset(
    FEATURE_NAMES
    + _keys(
        "length genelength effectivelength width chr chrom chromosome seqnames start end strand"
        " taxid ncbitaxid cladetaxid entrez entrezid entrezgene entrezgeneid gc gccontent biotype"
        " mz m/z rt retentiontime mass rowm/z rowretentiontime"
        " proteinids proteinnames firstproteindescription nsequences nproteotypicsequences"
    )
)
ROW_NUMBERS = frozenset(("", *_keys("idx index unnamed:0 row rownumber roworder")))
# Numbers about samples that would be false markers among the features.
SAMPLE_DETAILS = frozenset(
    _keys("batch plate runorder injectionorder subject subjectid patient patientid donor split")
)
SUMMARY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|UNMAPPED|UNINTEGRATED|UNKNOWN"
    r"|UNCLASSIFIED|(?i:(grand )?totals?:?)|Sum|sum"
)
QUALITY_CONTROLS = frozenset(_keys("qc qcs pool pooled pooledqc qcpool blank qualitycontrol"))
CONTROLS = frozenset(
    _keys(
        "control controls ctrl ctl con normal healthy hc benign negative neg no false 0 wt wildtype"
        " untreated vehicle placebo mock sham baseline reference good alive mild none nonresponder"
    )
)
NO_VALUE = frozenset(("", *_keys("na n/a nan <na> null")))
EVENTS = frozenset(
    _keys(
        "1 true yes t y event dead died death deceased relapse relapsed recurrence recurred "
        "progressed"
    )
)
NO_EVENTS = frozenset(_keys("0 false no f n noevent censored censor alive living diseasefree"))
SUBJECTS = re.compile(
    r"(subject|patient|donor|individual|participant|person|animal|mouse|rat|pair|case|host|subj|pt)"
    r"(s|id|no|nr|num|number|code|name|barcode)?|pid|hostsubjectid"
)
BATCHES = re.compile(
    r".*batch.*|(plate|site|cent(er|re)|hospital|study|cohort|run|lane|flowcell|chip|slide|cage)"
    r"(id|no|number|name)?|(seq|sequencing|scan|extraction)(run|date)"
)
