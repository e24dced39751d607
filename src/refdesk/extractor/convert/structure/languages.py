"""What each tree-sitter grammar calls its definitions."""

from typing import NamedTuple


class Language(NamedTuple):
    """The words in each field are types of nodes.

    `definitions` are always listed, and `variables` only outside functions or if they hold one.
    A `wrapper` belongs to the only definition in it, as `export` does. `opaque` nodes are not
    searched.
    """

    definitions: str
    variables: str = ""
    wrappers: str = ""
    opaque: str = ""


_JAVASCRIPT = Language(
    "function_declaration generator_function_declaration class_declaration method_definition "
    "abstract_class_declaration interface_declaration enum_declaration type_alias_declaration "
    "internal_module module function_signature method_signature abstract_method_signature",
    "variable_declarator field_definition public_field_definition property_signature pair "
    "assignment_expression",
    "export_statement lexical_declaration variable_declaration expression_statement "
    "ambient_declaration",
    "import_statement formal_parameters type_annotation string template_string",
)
_C = Language(
    "function_definition type_definition struct_specifier union_specifier enum_specifier "
    "preproc_def preproc_function_def class_specifier namespace_definition alias_declaration",
    "declaration field_declaration",
    "template_declaration linkage_specification",
    "parameter_list enumerator_list",
)
LANGUAGES = {
    "go": Language(
        "function_declaration method_declaration type_spec type_alias method_elem",
        "const_spec var_spec",
        "type_declaration const_declaration var_declaration",
        "block expression_list parameter_list field_declaration_list",
    ),
    "python": Language(
        "function_definition class_definition type_alias_statement",
        "assignment",
        "decorated_definition expression_statement",
        "call dictionary list tuple string parameters return_statement",
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "rust": Language(
        "function_item function_signature_item struct_item enum_item union_item trait_item "
        "impl_item mod_item type_item associated_type macro_definition",
        "const_item static_item",
        opaque="token_tree",
    ),
    "java": Language(
        "class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration annotation_type_element_declaration method_declaration "
        "constructor_declaration compact_constructor_declaration",
        "field_declaration constant_declaration enum_constant",
        opaque="block constructor_body variable_declarator",
    ),
    "c": _C,
    "cpp": _C,
}
