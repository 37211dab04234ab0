import { Picture, Products, Text, following } from "../../../components/parts";
import content from "../../../content.json";

export const dynamic = "force-dynamic";

export default async function Page({ params }) {
  const { slug } = await params;
  return (
    <>
      <h1>{slug}</h1>
      <Picture name={slug} />
      <Text paragraphs={3} />
      <Products slugs={following(content.products, slug, 3)} />
    </>
  );
}
