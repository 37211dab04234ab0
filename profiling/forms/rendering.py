from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """How `{{ form }}` and `{{ field.as_field_group }}` look."""

    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"
